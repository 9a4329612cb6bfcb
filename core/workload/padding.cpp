#include "core/workload/padding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/counters/occupancy.hpp"
#include "core/error.hpp"
#include "core/reference.hpp"
#include "core/workload/relay_queue.hpp"

namespace portune {
namespace {

/// The parameter's values are the multiples of the step. The most is over half of any unit's
/// memory.
constexpr std::int64_t padding_step_bytes = 128;
constexpr std::int64_t most_padding_bytes = 128 << 10;

bool is_padded(std::span<const std::string> parameters) {
  return !parameters.empty() && parameters.back() == padding_parameter;
}

Parameter padding() {
  Parameter parameter{.name = std::string(padding_parameter),
                      .default_value = std::int64_t{0},
                      .binding = Binding::launch};
  for (std::int64_t bytes = 0; bytes <= most_padding_bytes; bytes += padding_step_bytes) {
    parameter.values.emplace_back(bytes);
  }
  return parameter;
}

Configuration unpadded(const Configuration& configuration) {
  const std::size_t count = configuration.parameters().size() - 1;
  return {configuration.parameters().first(count), configuration.values().first(count)};
}

/// The workload inside never sees the padding, and without any it runs exactly as it would alone.
class PaddedWorkload final : public WorkloadWithMargins {
 public:
  explicit PaddedWorkload(std::unique_ptr<Workload> inner) : m_inner(std::move(inner)) {}

  [[nodiscard]] Declaration declare() const override {
    Declaration declaration = m_inner->declare();
    declaration.parameters.push_back(padding());
    return declaration;
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const auto bytes = static_cast<std::size_t>(configuration.integer(padding_parameter));
    RelayQueue padded(queue, [&](Launch launch) {
      launch.arguments.push_back(local(bytes));
      queue.launch(launch);
    });
    m_inner->run(unpadded(configuration), position, bytes > 0 ? padded : queue);
  }

  void fill(std::span<const HostBuffer> buffers) const override { m_inner->fill(buffers); }
  [[nodiscard]] std::vector<Margins> reference_with_margins(
      std::span<const HostBuffer> buffers) const override {
    return compute_reference(*m_inner, buffers);
  }
  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    return m_inner->programs(unpadded(configuration));
  }
  [[nodiscard]] Plan plan(const Configuration& configuration) const override {
    return m_inner->plan(unpadded(configuration));
  }
  [[nodiscard]] std::optional<Range> checked_range(const Configuration& configuration,
                                                   BufferId id) const override {
    return m_inner->checked_range(unpadded(configuration), id);
  }

 private:
  std::unique_ptr<Workload> m_inner;
};

}  // namespace

void add_padding(Problem& problem) {
  if (problem.description.program) {
    throw InputError(fmt::format("--limit-occupancy is for kernels, and {} is a program",
                                 problem.description.name));
  }
  std::vector<Parameter>& parameters = problem.description.space.parameters;
  if (std::ranges::count(parameters, padding_parameter, &Parameter::name) > 0) {
    throw InputError(fmt::format("--limit-occupancy: {} has a parameter named {} already",
                                 problem.description.name, padding_parameter));
  }
  parameters.push_back(padding());
  problem.workload = std::make_unique<PaddedWorkload>(std::move(problem.workload));
  problem.check_arguments = [check = problem.check_arguments](const Configuration& configuration) {
    check(unpadded(configuration));
  };
}

void leave_unpadded(std::vector<Parameter>& parameters) {
  if (Values& values = parameters.back().values; values == padding().values) {
    values.resize(1);
  }
}

bool awaits_limiter(std::span<const Parameter> parameters) {
  return is_padded(names_of(parameters)) && parameters.back().values == Values{std::int64_t{0}};
}

Values without_padding(std::span<const std::string> parameters, Values configuration) {
  if (is_padded(parameters)) {
    configuration.back() = std::int64_t{0};
  }
  return configuration;
}

std::vector<std::int64_t> padding_ladder(const DeviceInfo& device, std::int64_t local_bytes,
                                         std::int64_t resident) {
  const auto resident_with = [&](std::int64_t bytes) {
    return resident_groups(device.unit.value(), {.local_bytes = local_bytes + bytes}, 1);
  };
  const std::int64_t most = std::min(
      most_padding_bytes, static_cast<std::int64_t>(device.limits.local_bytes) - local_bytes);
  std::vector<std::int64_t> ladder;
  resident = std::min(resident, resident_with(0));
  // The least that will do, since the rest of that memory is the unit's cache.
  for (std::int64_t bytes = padding_step_bytes; bytes <= most && resident > 1;
       bytes += padding_step_bytes) {
    if (const std::int64_t fewer = resident_with(bytes); fewer < resident) {
      ladder.push_back(bytes);
      resident = fewer;
    }
  }
  return ladder;
}

std::optional<std::string> padding_advice(std::span<const std::string> parameters,
                                          std::span<const Value> configuration,
                                          std::string_view backend) {
  const auto* bytes =
      is_padded(parameters) ? std::get_if<std::int64_t>(&configuration.back()) : nullptr;
  if (bytes == nullptr || *bytes == 0) {
    return std::nullopt;
  }
  if (backend == "cuda") {
    return fmt::format(
        "launch each kernel with {} more bytes of dynamic shared memory; past 48 KiB in all, raise "
        "its cudaFuncAttributeMaxDynamicSharedMemorySize first",
        *bytes);
  }
  return fmt::format(
      "give each kernel a last parameter '__local char* padding', and set it with "
      "clSetKernelArg(kernel, index, {}, NULL)",
      *bytes);
}

}  // namespace portune
