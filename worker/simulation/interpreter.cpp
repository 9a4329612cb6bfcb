#include "worker/simulation/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/counters/occupancy.hpp"
#include "core/error.hpp"
#include "core/workload/relay_queue.hpp"
#include "devices/backends.hpp"
#include "worker/executor/dry_queue.hpp"
#include "worker/executor/host_data.hpp"
#include "worker/executor/load_problem.hpp"

namespace portune::worker {
namespace {

/// Making a work-item takes Oclgrind about as long as this many instructions.
constexpr std::int64_t steps_per_item = 20;

std::unique_ptr<Device> open_oclgrind(const Pulse& pulse) {
  for (const DeviceInfo& info : devices::list_devices()) {
    if (info.device_class.runtime == "Oclgrind") {
      return devices::open_device(info, pulse);
    }
  }
  throw SystemError("Oclgrind offers no device");
}

void run_steps(const Site& site, const Values& configuration, Queue& queue) {
  const Plan plan = site.workload.plan(site.view(configuration));
  for (std::int64_t step = 0; step < plan.steps; ++step) {
    for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
      site.workload.run(site.view(configuration), {step, phase}, queue);
    }
  }
}

std::array<std::size_t, 3> axes_of(const Extent& extent) {
  return {static_cast<std::size_t>(extent.x), static_cast<std::size_t>(extent.y),
          static_cast<std::size_t>(extent.z)};
}

/// Leaves what it finds in the exchange.
void interpret(Launch launch, const Box& box, RunQueue& queue, Exchange& exchange) {
  exchange.window = {axes_of(box.first), axes_of(launch.groups), axes_of(launch.group_size)};
  exchange.tally = {};
  exchange.uses.clear();
  exchange.failure.clear();
  launch.groups = box.groups;
  const std::int64_t items = volume(launch.groups) * volume(launch.group_size);
  exchange.steps_left -= items * steps_per_item;
  try {
    if (exchange.steps_left >= 0) {
      queue.launch(launch);
      queue.finish();
    }
  } catch (const ConfigurationFailure& failure) {
    // Oclgrind's own words say more than an OpenCL error.
    exchange.failure = exchange.failure.empty() ? failure.what() : exchange.failure;
  }
  if (exchange.steps_left < 0) {
    throw SimulationFailure(
        fmt::format("kernel '{}' runs too long to be interpreted", launch.kernel));
  }
  if (!exchange.failure.empty()) {
    throw SimulationFailure(
        fmt::format("Oclgrind cannot run kernel '{}': {}", launch.kernel, exchange.failure));
  }
  if (exchange.tally[Count::work_items] != static_cast<double>(items)) {
    throw SystemError("this Oclgrind does not tell its plug-ins of every work-item");
  }
}

/// What the picks from one kernel's launches stand for.
class KernelTally {
 public:
  void add_launch() { ++m_launches; }

  void add(const Exchange& found, double weight) {
    m_sums.add(found.tally, weight);
    for (const auto& [buffer, use] : found.uses) {
      m_uses[buffer].footprint_bytes += weight * use.footprint_bytes;
      m_uses[buffer].share_bytes += weight * use.share_bytes;
    }
  }

  [[nodiscard]] Tally total() const {
    Tally total = m_sums;
    // Only sums can be compared, as groups at an edge take less than their share and others more.
    for (const auto& [buffer, use] : m_uses) {
      total[Count::compulsory_bytes] += std::min(use.footprint_bytes, use.share_bytes);
    }
    for (const Count count : all_counts) {
      total[count] *= is_span(count) ? m_launches / std::max(m_sums[Count::work_groups], 1.0) : 1;
    }
    return total;
  }

 private:
  Tally m_sums;
  BufferUses m_uses;
  double m_launches = 0;
};

}  // namespace

Interpreter::Interpreter(ProblemBundle bundle, Exchange& exchange, const Pulse& pulse)
    : m_bundle(std::move(bundle)),
      m_problem(load_problem(m_bundle, Language::opencl)),
      m_exchange(exchange),
      m_site{.workload = *m_problem.workload,
             .declaration = m_problem.workload->declare(),
             .device = open_oclgrind(pulse),
             .pulse = pulse} {
  exchange.margin_bytes = 2 * guard_bytes;
}

std::optional<Census> Interpreter::census(const Values& configuration) const {
  m_site.pulse(Activity::running);
  Census census;
  DryQueue queue(m_site.declaration, m_site.whole(), m_site.whole(), [&](const Launch& launch) {
    for (const auto& [stratum, box] : strata_of(launch)) {
      census.groups[stratum] += volume(box.groups);
    }
    ++census.launches;
  });
  try {
    run_steps(m_site, configuration, queue);
  } catch (const EndOfDryRun&) {
    return std::nullopt;
  }
  return census;
}

Interpretation Interpreter::run(const Values& configuration, Samples samples,
                                std::int64_t most_steps, Data data) {
  m_problem.check_arguments(m_site.view(configuration));
  const BuiltPrograms programs = m_builder.build({configuration});
  buffers().restore(DeviceBuffers::Restore::writable);
  m_exchange.steps_left = most_steps;
  m_exchange.complaint.clear();

  Interpretation interpretation;
  std::map<KernelShape, KernelTally> kernels;
  RunQueue device(m_site, buffers(), programs, configuration);
  RelayQueue queue(device, [&](const Launch& launch) {
    // Resetting waits for a pick, since a run may have thousands of launches without one.
    bool resets = data == Data::initial;
    KernelTally& kernel = kernels[shape_of(launch)];
    kernel.add_launch();
    for (const auto& [stratum, box] : strata_of(launch)) {
      for (const Pick& pick : samples[stratum].picks_from(box)) {
        if (std::exchange(resets, false)) {
          buffers().restore(DeviceBuffers::Restore::writable);
        }
        const std::int64_t steps_before = m_exchange.steps_left;
        interpret(launch, pick.box, device, m_exchange);
        kernel.add(m_exchange, pick.weight);
        interpretation.items += m_exchange.tally[Count::work_items];
        interpretation.steps[stratum] += static_cast<double>(steps_before - m_exchange.steps_left);
      }
    }
  });
  run_steps(m_site, configuration, queue);
  for (const auto& [shape, kernel] : kernels) {
    interpretation.tally.add(kernel.total(), 1);
  }
  interpretation.complaint = m_exchange.complaint;
  return interpretation;
}

DeviceBuffers& Interpreter::buffers() {
  if (!m_buffers) {
    m_site.pulse(Activity::host);
    HostData initial = initial_data(m_site.workload, m_site.declaration);
    auto filled =
        std::make_unique<DeviceBuffers>(*m_site.device, m_site.declaration, m_site.whole());
    for (BufferId id = 0; id < initial.size(); ++id) {
      filled->set_initial(id, std::exchange(initial[id], {}), false);
    }
    m_buffers = std::move(filled);
  }
  return *m_buffers;
}

}  // namespace portune::worker
