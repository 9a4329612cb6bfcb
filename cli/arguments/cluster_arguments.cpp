#include "cli/arguments/cluster_arguments.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::cli {

void ClusterArguments::declare(Arguments& arguments, orchestrator::DeviceChoice& choice) {
  const auto take_devices = [&choice](const std::string& list) {
    for (const std::string_view selector : split(list, ',')) {
      if (selector.empty()) {
        throw InputError(fmt::format("'{}' has an empty entry; write a list such as gpu,0", list));
      }
      choice.selectors.emplace_back(selector);
    }
  };
  const auto take_parts = [&choice](const std::string& list) {
    for (const std::string_view part : split(list, ',')) {
      const std::uint32_t cores = parse_number<std::uint32_t>(part).value_or(0);
      if (cores == 0) {
        throw InputError(
            fmt::format("'{}' is not a number of cores; write a list such as 2,4,8", part));
      }
      choice.cpu_parts.push_back(cores);
    }
  };
  arguments.span_ranks();
  arguments.heading("Devices");
  Argument& devices = arguments.option(
      "--devices", "LIST", take_devices,
      "Use only these: cpu, gpu, opencl, cuda, a number that `portune devices` shows, or part of a "
      "model, runtime, host or address");
  devices.repeats = true;
  arguments.option("--cpu-parts", "LIST", take_parts,
                   "Carve each host's CPU into devices with these core counts, such as 2,4,8");
  arguments
      .duration("--lease", m_lease, "How long a rank may be silent before its work goes to others")
      .here(fmt::format("default: {:g}s", m_lease.count()));
}

Exit ClusterArguments::run(const std::function<Exit(orchestrator::Cluster&)>& lead) const {
  using namespace orchestrator;
  const std::unique_ptr<Transport> transport = connect();
  catch_stop_signals();
  const Exit own = reporting_errors([&] {
    const std::unique_ptr<worker::Worker> worker = worker::make_device_worker();
    if (transport->rank() != root_rank) {
      serve(*transport, *worker, m_lease);
      return Exit::done;
    }
    Cluster cluster(*transport, *worker, m_lease);
    return lead(cluster);
  });
  const Exit status = stop_signal() != 0 ? static_cast<Exit>(128 + stop_signal()) : own;
  transport->close(static_cast<int>(status));
  return status;
}

}  // namespace portune::cli
