// The solver's speed and its distance from an exhaustive search, and how the rebalancer converges
// on simulated devices. It takes no arguments; docs/runtime.md has its figures.

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <vector>

#include "analysis/balance/solver.hpp"
#include "tests/analysis/balance/simulation.hpp"

namespace {

using namespace portune::analysis::balance;
using portune::Dice;

/// Lower seeds served the tests, and chose the settings.
constexpr std::uint64_t first_seed = 3'000'000;

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(fraction * static_cast<double>(values.size() - 1))];
}

void time_solver(std::size_t count) {
  std::vector<double> times_ms;
  for (std::uint64_t seed = first_seed; seed < first_seed + 5; ++seed) {
    Dice dice(seed);
    const Job job = simulation::random_job(dice, 10'000'000);
    const Machine machine = simulation::random_machine(dice, count, job);
    const std::clock_t start = std::clock();
    (void)best_split(job, machine);
    times_ms.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  fmt::print("{:5} unlike devices: {:.1f} ms of CPU time in the median, {:.1f} ms at most\n", count,
             quantile(times_ms, 0.5), quantile(times_ms, 1));
}

void compare_with_all_sets() {
  constexpr std::size_t count = 12;
  std::vector<double> losses;
  for (std::uint64_t seed = first_seed; seed < first_seed + 100; ++seed) {
    Dice dice(seed);
    const Job job = simulation::random_job(dice, simulation::whole_between(dice, 30, 300));
    const Machine machine = simulation::random_machine(dice, count, job);
    losses.push_back(best_split(job, machine).estimate.time_ms /
                         simulation::least_over_all_sets_ms(job, machine) -
                     1);
  }
  fmt::print(
      "12 devices, against trying every set: {:.2f}% slower in the median, {:.2f}% at the "
      "95th percentile, {:.2f}% at most\n",
      100 * quantile(losses, 0.5), 100 * quantile(losses, 0.95), 100 * quantile(losses, 1));
}

void follow_rebalancer(std::size_t count, double noise, double outliers) {
  std::vector<std::vector<double>> regrets(4);
  std::vector<double> late_moves;
  for (std::uint64_t seed = first_seed; seed < first_seed + 100; ++seed) {
    Dice dice(seed);
    simulation::Rig rig(simulation::random_curves(dice, count), dice.bits());
    rig.noise = noise;
    rig.outliers = outliers;
    for (std::size_t i = 0; const int timings : {0, 10, 20, 70}) {
      rig.run(timings);
      regrets[i++].push_back(100 * rig.regret());
    }
    late_moves.push_back(rig.run(200));
  }
  fmt::print("{:7} {:4.0f}% {:7.0f}%", count, 100 * noise, 100 * outliers);
  for (const std::vector<double>& regret : regrets) {
    fmt::print(" {:6.1f} {:6.1f}", quantile(regret, 0.5), quantile(regret, 0.9));
  }
  fmt::print(" {:6} {:6}\n", quantile(late_moves, 0.5), quantile(late_moves, 0.9));
}

}  // namespace

int main() {
  for (const std::size_t count : {4U, 10U, 64U, 1000U, 4000U}) {
    time_solver(count);
  }
  compare_with_all_sets();
  fmt::print(
      "\nPer cent above the best split after so many timings, and moves in the next 200. Each has\n"
      "the median and the 90th percentile of 100 runs.\n"
      "devices noise outliers {:>13} {:>13} {:>13} {:>13} {:>13}\n",
      0, 10, 30, 100, "moves");
  for (const std::size_t count : {3U, 16U}) {
    follow_rebalancer(count, 0, 0);
    follow_rebalancer(count, 0.02, 0);
    follow_rebalancer(count, 0.02, 0.05);
    follow_rebalancer(count, 0.05, 0);
  }
}
