#include "cli/arguments/cluster_arguments.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::cli {

std::optional<Seconds> duration_of(const char* flag, const std::optional<std::string>& text) {
  try {
    return text ? std::optional(parse_duration(*text)) : std::nullopt;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", flag, error.what()));
  }
}

void ClusterArguments::declare(Arguments& arguments) {
  arguments.option(
      "--devices", "LIST", m_devices,
      "Use only these: cpu, gpu, opencl, cuda, a number that `portune devices` shows, or part of a "
      "model, runtime, host or address");
  arguments.option("--cpu-parts", "LIST", m_cpu_parts,
                   "Carve each host's CPU into devices with these core counts, such as 2,4,8");
  arguments.option("--lease", "TIME", m_lease,
                   "How long a rank may be silent before its work goes to others (default 15s)");
}

orchestrator::DeviceChoice ClusterArguments::device_choice() const {
  orchestrator::DeviceChoice choice;
  for (const std::string& list : m_devices) {
    for (const std::string_view selector : split(list, ',')) {
      if (selector.empty()) {
        throw InputError(fmt::format("--devices: '{}' has an empty entry", list));
      }
      choice.selectors.emplace_back(selector);
    }
  }
  if (m_cpu_parts) {
    for (const std::string_view part : split(*m_cpu_parts, ',')) {
      const std::uint32_t cores = parse_number<std::uint32_t>(part).value_or(0);
      if (cores == 0) {
        throw InputError(fmt::format("--cpu-parts: '{}' is not a number of cores", part));
      }
      choice.cpu_parts.push_back(cores);
    }
  }
  return choice;
}

Exit ClusterArguments::run(const std::function<Exit(orchestrator::Cluster&)>& lead) const {
  using namespace orchestrator;
  const Seconds lease = duration_of("--lease", m_lease).value_or(default_lease);
  const std::unique_ptr<Transport> transport = connect();
  catch_stop_signals();
  const Exit own = reporting_errors([&] {
    const std::unique_ptr<worker::Worker> worker = worker::make_device_worker();
    if (transport->rank() != root_rank) {
      serve(*transport, *worker, lease);
      return Exit::done;
    }
    Cluster cluster(*transport, *worker, lease);
    return lead(cluster);
  });
  const Exit status = stop_signal() != 0 ? static_cast<Exit>(128 + stop_signal()) : own;
  transport->close(static_cast<int>(status));
  return status;
}

}  // namespace portune::cli
