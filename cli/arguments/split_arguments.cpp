#include "cli/arguments/split_arguments.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cli/arguments/option_checks.hpp"
#include "cli/arguments/problem_arguments.hpp"
#include "core/text.hpp"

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
      "--network: '{}' is not a latency in microseconds and a bandwidth in GB/s, such as 5,12.5",
      text));
}

}  // namespace

void print_note(const std::string& text) { fmt::print(stderr, "note: {}\n", text); }

void SplitArguments::declare(Arguments& arguments) {
  declare_problem(arguments, m_options.problem);
  arguments.option("--tuned", "RUN.h5", m_options.tuned,
                   "Results of tune or bench, at any size, for each device's configuration and "
                   "speed. Repeat the flag for each file");
  arguments.option("--model", "MODEL.h5", m_options.model,
                   "A model from train, for the speeds that --tuned does not give");
  arguments.flag("--pilot", m_options.pilot,
                 "Take the speeds from short runs on all devices, whatever the files say");
  arguments.option("--set", "NAME=VALUE", m_options.pins,
                   "Fix a parameter, or narrow it as in size=8,16");
  arguments.flag("--resident", m_options.resident,
                 "Count no time for loading inputs onto the devices and fetching outputs");
  arguments.option("--nodes", "N", m_nodes, "Use exactly so many ranks (default: the fastest)");
  arguments.option("--network", "US,GB_S", m_network,
                   "The latency in microseconds and the bandwidth in GB/s between nodes (default: "
                   "measured)");
  arguments.option("--timeout", "TIME", m_timeout, "The limit for one launch (default 30s)");
  arguments.option("--compile-timeout", "TIME", m_compile_timeout,
                   "The limit for one build (default 5m)");
  m_cluster.declare(arguments);
}

Exit SplitArguments::run(const Lead& lead) const {
  return m_cluster.run([&](orchestrator::Cluster& cluster) {
    try {
      return lead(options(), cluster);
    } catch (const orchestrator::NoValidSplit& error) {
      fmt::print(stderr, "portune: {}\n", error.what());
      return Exit::no_valid_result;
    }
  });
}

orchestrator::SplitOptions SplitArguments::options() const {
  orchestrator::SplitOptions options = m_options;
  require_range("--nodes", m_nodes, 1);
  options.nodes = m_nodes;
  if (m_network) {
    options.network = link_in(*m_network);
  }
  worker::MeasuringSettings& measuring = options.measuring;
  measuring.launch_timeout = duration_of("--timeout", m_timeout).value_or(measuring.launch_timeout);
  measuring.compile_timeout =
      duration_of("--compile-timeout", m_compile_timeout).value_or(measuring.compile_timeout);
  options.devices = m_cluster.device_choice();
  return options;
}

}  // namespace portune::cli
