// split_quality shares|nodes [NAME=VALUE]... PROBLEM[@SIZE]...: how close planned splits and node
// counts come to the best that can be measured. docs/splitting.md gives the method.
//
//   parts=2,4,8  devices=cpu  tuned=RUN.h5  set=x=1  as for `portune run`
//   data=host    the time includes loading inputs and fetching outputs
//   sample=25    without that, a long job is timed on its first steps, for about so many ms
//   laps=11      in the final race
//   delay=200    microseconds added to each message between ranks
//   log=RUNS.txt gets a line for each timed run: its split, its time and its parts' computing
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "benchmarks/program.hpp"
#include "benchmarks/split/case.hpp"
#include "benchmarks/split/on_cluster.hpp"

namespace portune::benchmarks {
namespace {

using namespace orchestrator;

struct Settings {
  bool of_nodes = false;
  CaseSettings each;
  std::vector<std::string> problems;
  Seconds delay{};
};

Settings settings_from(std::span<const std::string> arguments) {
  if (arguments.empty() || (arguments[0] != "shares" && arguments[0] != "nodes")) {
    throw InputError("usage: split_quality shares|nodes [NAME=VALUE]... PROBLEM[@SIZE]...");
  }
  Settings settings{.of_nodes = arguments[0] == "nodes"};
  for (const std::string& argument : arguments.subspan(1)) {
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(std::min(name.size() + 1, argument.size()));
    if (name == "parts") {
      for (const std::string_view cores : split(value, ',')) {
        settings.each.options.devices.cpu_parts.push_back(
            parse_number<std::uint32_t>(cores).value());
      }
    } else if (name == "devices") {
      settings.each.options.devices.selectors.push_back(value);
    } else if (name == "tuned") {
      settings.each.options.tuned.push_back(value);
    } else if (name == "set") {
      settings.each.options.pins.push_back(value);
    } else if (name == "data") {
      settings.each.options.resident = value != "host";
    } else if (name == "sample") {
      settings.each.sample_ms = std::stod(value);
    } else if (name == "laps") {
      settings.each.laps = std::stoul(value);
    } else if (name == "log") {
      settings.each.log = value;
    } else if (name == "delay") {
      settings.delay = Seconds(std::stod(value) / 1e6);
    } else {
      settings.problems.push_back(argument);
    }
  }
  return settings;
}

void print_summary(const std::map<std::string, std::vector<double>>& ratios) {
  fmt::print("over the oracle: geometric mean, root mean square, worst\n");
  for (const auto& [name, all] : ratios) {
    double logs = 0;
    double squares = 0;
    for (const double ratio : all) {
      logs += std::log(ratio) / static_cast<double>(all.size());
      squares += std::pow(ratio - 1, 2) / static_cast<double>(all.size());
    }
    fmt::print("  {:<14}{:+7.1f}% {:6.1f}% {:+7.1f}%  of {}\n", name, 100 * std::expm1(logs),
               100 * std::sqrt(squares), 100 * (std::ranges::max(all) - 1), all.size());
  }
}

void lead(const Settings& settings, Cluster& cluster) {
  const auto inventories = cluster.take_inventories();
  std::map<std::string, std::vector<double>> ratios;
  int failures = 0;
  for (const std::string& problem : settings.problems) {
    CaseSettings own = settings.each;
    const std::vector<std::string_view> pieces = split(problem, '@');
    own.options.problem.name = pieces.front();
    own.options.problem.sizes.assign(pieces.begin() + 1, pieces.end());
    Stopwatch stopwatch;
    try {
      Case subject(own, cluster, inventories);
      const Seconds planning = stopwatch.lap();
      for (const auto& [name, ratio] :
           settings.of_nodes ? compare_nodes(subject) : compare_shares(subject)) {
        ratios[name].push_back(ratio);
      }
      fmt::print("  planned in {}, measured in {}\n", to_text(planning), to_text(stopwatch.lap()));
    } catch (const std::exception& error) {
      fmt::print("{} FAILED: {}\n", problem, error.what());
      ++failures;
    }
  }
  print_summary(ratios);
  if (failures > 0) {
    throw SystemError(
        fmt::format("{} of the problems failed, and are not in the summary", failures));
  }
}

void run_benchmark(const std::vector<std::string>& arguments) {
  const Settings settings = settings_from(arguments);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  on_cluster(settings.delay, [&](Cluster& cluster) { lead(settings, cluster); });
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::run_benchmark);
}
