#include "cli/arguments/split_arguments.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/arguments/shared_flags.hpp"
#include "cli/output/messages.hpp"
#include "core/support/text.hpp"

namespace portune::cli {
namespace {

analysis::balance::Link link_in(const std::string& text) {
  const std::vector<std::string_view> pieces = split(text, ',');
  const double latency_us = parse_number<double>(pieces.front()).value_or(-1);
  const double bandwidth = parse_number<double>(pieces.back()).value_or(0);
  if (pieces.size() == 2 && latency_us >= 0 && latency_us < 1e12 && std::isfinite(bandwidth) &&
      bandwidth > 1e-12) {
    return {latency_us / 1000, bandwidth};
  }
  throw InputError(fmt::format(
      "'{}' is not a latency in microseconds and a bandwidth in GB/s; write two bare numbers, such "
      "as 5,12.5",
      text));
}

}  // namespace

void SplitArguments::declare(Arguments& arguments) {
  declare_problem(arguments, m_options.problem);
  declare_set(arguments, m_options.pins);

  arguments.heading("Planning");
  arguments.option("--tuned", "RUN.h5", m_options.tuned,
                   "Results of tune or bench, at any size, for each device's configuration and "
                   "speed");
  arguments.option("--model", "MODEL.h5", m_options.model,
                   "A model from train, for the speeds that --tuned does not give");
  arguments.flag("--pilot", m_options.pilot,
                 "Take the speeds from short runs on all devices, whatever the files say");
  arguments.flag("--resident", m_options.resident,
                 "Count no time for loading inputs onto the devices and fetching outputs");
  arguments
      .number("--nodes", {.least = 1}, m_options.nodes,
              "Use exactly so many nodes, each with its devices")
      .here("default: the fastest number");
  const auto take_network = [this](const std::string& text) { m_options.network = link_in(text); };
  arguments
      .option("--network", "US,GB_S", take_network,
              "The latency in microseconds and the bandwidth in GB/s between nodes")
      .here("default: measured");

  m_cluster.declare(arguments, m_options.devices);
  declare_timeouts(arguments, m_options.measuring);
  arguments.heading("Options");
}

Exit SplitArguments::run(const Lead& lead) const {
  return m_cluster.run([&](orchestrator::Cluster& cluster) {
    try {
      return lead(m_options, cluster);
    } catch (const orchestrator::NoValidSplit& error) {
      print_error(error.what());
      return Exit::no_valid_result;
    }
  });
}

}  // namespace portune::cli
