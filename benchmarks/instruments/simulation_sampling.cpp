// simulation_sampling CONFIGURATIONS PROBLEM[=SIZE]...: how far the counts from a sample of
// work-groups are from those of the whole run, for random configurations.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "benchmarks/program.hpp"
#include "core/counters/counts.hpp"
#include "core/space/space.hpp"
#include "core/support/dice.hpp"
#include "core/support/statistics.hpp"
#include "worker/problems/survey.hpp"
#include "worker/simulation/simulator_pool.hpp"

namespace portune::benchmarks {
namespace {

using Counted = std::map<Values, std::vector<Counter>>;

Counted count(const ProblemBundle& bundle, const std::deque<Values>& configurations,
              const worker::SimulationEffort& effort) {
  Counted counted;
  for (worker::SimulatorPool pool(bundle, configurations, effort); !pool.is_done();) {
    for (auto& [configuration, outcome] : pool.advance()) {
      if (auto* simulated = std::get_if<worker::reply::Simulated>(&outcome)) {
        counted[configuration] = std::move(simulated->counters);
      } else {
        fmt::print(stderr, "{}: {}\n", bundle.path, std::get<std::string>(outcome));
      }
    }
  }
  return counted;
}

/// Of the counts that every kernel has plenty of.
double largest_error(std::span<const Counter> sample, std::span<const Counter> whole) {
  double largest = 0;
  for (const Count count :
       {Count::batch_instructions, Count::global_load_bytes, Count::global_store_bytes}) {
    largest = std::max(
        largest,
        std::abs(*value_of(sample, name_of(count)) / *value_of(whole, name_of(count)) - 1));
  }
  return largest;
}

void compare(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) {
    throw InputError("usage: simulation_sampling CONFIGURATIONS PROBLEM[=SIZE]...");
  }
  std::vector<double> errors;
  for (const std::string& argument : std::span(arguments).subspan(1)) {
    const std::vector<std::string_view> parts = split(argument, '=');
    const ProblemBundle bundle =
        worker::gather_problem(std::string(parts[0]), {parts.begin() + 1, parts.end()});
    const Space space(worker::describe_problem(bundle).space);
    std::deque<Values> configurations(count_argument(arguments, 0, 1));
    std::ranges::generate(configurations, [&, dice = Dice(1)]() mutable {
      return space.at(dice.below(space.size()));
    });

    const Stopwatch watch;
    const Counted samples = count(bundle, configurations, {.whole_steps = 0});
    const Seconds sampling = watch.elapsed();
    const Counted wholes =
        count(bundle, configurations, {.whole_steps = std::numeric_limits<double>::infinity()});
    fmt::print("{}: sampled in {}; share and error:", argument, to_text(sampling));
    for (const auto& [configuration, whole] : wholes) {
      if (const auto sample = samples.find(configuration); sample != samples.end()) {
        const double share = *value_of(sample->second, simulated_share);
        // Otherwise both were counted in the same way.
        if (share < *value_of(whole, simulated_share)) {
          errors.push_back(largest_error(sample->second, whole));
          fmt::print(" {:.1f}% {:.1f}%,", 100 * share, 100 * errors.back());
        }
      }
    }
    fmt::print("\n");
  }
  if (!errors.empty()) {
    fmt::print("{} samples: median error {:.1f}%, largest {:.1f}%\n", errors.size(),
               100 * median(errors), 100 * std::ranges::max(errors));
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::compare);
}
