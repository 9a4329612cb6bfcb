#include "worker/executor/preview.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/error.hpp"

namespace portune::worker {
namespace {

/// Unwinds the workload once nothing more can be learnt. It is no std::exception, so that the
/// workload's own handlers let it pass.
struct EndOfPreview {};

class RecordingQueue final : public Queue {
 public:
  explicit RecordingQueue(const Site& site) : m_site(site) {}

  [[nodiscard]] Range part() const override { return m_site.whole(); }
  [[nodiscard]] Range held(BufferId /*id*/) const override { return m_site.whole(); }

  void launch(const Launch& launch) override {
    constexpr std::size_t most_launches = 1000;
    require_launchable(launch, m_site);
    m_launches.push_back(launch);
    if (m_launches.size() == most_launches) {
      throw EndOfPreview();  // NOLINT(*-exception-baseclass)
    }
  }
  void swap(BufferId /*first*/, BufferId /*second*/) override {}
  void read(BufferId /*id*/, std::size_t /*offset*/, std::span<std::byte> /*to*/) override {
    throw EndOfPreview();  // NOLINT(*-exception-baseclass)
  }
  void write(BufferId /*id*/, std::size_t /*offset*/,
             std::span<const std::byte> /*from*/) override {}

  [[nodiscard]] std::vector<Launch> take() { return std::move(m_launches); }

 private:
  const Site& m_site;
  std::vector<Launch> m_launches;
};

[[noreturn]] void refuse(const std::string& reason) {
  throw ConfigurationFailure(Status::invalid, reason);
}

void require_geometry(const Launch& launch, const DeviceLimits& limits) {
  const auto [x, y, z] = launch.group_size;
  for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
    const std::int64_t size = launch.group_size.*axis;
    const std::int64_t groups = launch.groups.*axis;
    if (size < 1 || groups < 1 || groups > std::numeric_limits<std::int64_t>::max() / size) {
      refuse(fmt::format("cannot launch {}x{}x{} work-groups of {}x{}x{}", launch.groups.x,
                         launch.groups.y, launch.groups.z, x, y, z));
    }
    if (size > limits.group_size.*axis) {
      refuse(fmt::format("a work-group of {}x{}x{} is past the device's limit of {}x{}x{}", x, y, z,
                         limits.group_size.x, limits.group_size.y, limits.group_size.z));
    }
  }
  if (x * y * z > limits.group_items) {
    refuse(fmt::format("a work-group of {} items is past the device's limit of {}", x * y * z,
                       limits.group_items));
  }
}

}  // namespace

void require_launchable(const Launch& launch, const Site& site) {
  const DeviceLimits& limits = site.device->info().limits;
  require_geometry(launch, limits);
  std::uint64_t local_bytes = 0;
  for (const Argument& argument : launch.arguments) {
    if (const auto* memory = std::get_if<LocalArgument>(&argument)) {
      local_bytes += memory->bytes;
      if (memory->bytes > limits.local_bytes || local_bytes > limits.local_bytes) {
        refuse(fmt::format("needs {} bytes of local memory; the device has {}", local_bytes,
                           limits.local_bytes));
      }
    }
    const auto* passed = std::get_if<BufferArgument>(&argument);
    if (passed != nullptr && passed->buffer >= site.declaration.buffers.size()) {
      throw std::out_of_range(fmt::format("there is no buffer {}", passed->buffer));
    }
  }
}

std::vector<Launch> preview(const Site& site, const Values& configuration) {
  site.pulse(Activity::compiling);
  RecordingQueue queue(site);
  try {
    const Plan plan = site.workload.plan(site.view(configuration));
    // From the first step straight to the last, which may deal with a remainder.
    for (std::int64_t step = 0; step < plan.steps; step = std::max(step + 1, plan.steps - 1)) {
      for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
        site.workload.run(site.view(configuration), {step, phase}, queue);
      }
    }
  } catch (const EndOfPreview&) {
    return queue.take();
  } catch (const InputError& error) {
    refuse(error.what());
  }
  return queue.take();
}

}  // namespace portune::worker
