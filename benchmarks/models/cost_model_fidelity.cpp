// cost_model_fidelity DATA...: how well the cost model orders each problem's configurations. The
// files are merged, so times, energies, counts and the probe may each come from another.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/cost_model.hpp"
#include "analysis/history.hpp"
#include "analysis/selection.hpp"
#include "benchmarks/program.hpp"
#include "core/counters/counts.hpp"
#include "core/results/counter_columns.hpp"
#include "core/support/statistics.hpp"
#include "store/data.hpp"
#include "store/merge.hpp"

namespace portune::benchmarks {
namespace {

struct Point {
  double estimate = 0;
  double measured = 0;
};

/// Two measurements that differ by less may change places in another run.
constexpr double noise = 0.03;
/// How many are tried, by the model's choice or at random.
constexpr std::size_t picks = 4;

struct Fidelity {
  /// Of the pairs whose measurements differ. One that the model cannot tell apart is a miss.
  double share = 0;
  /// Likewise of those that differ by more than noise.
  double clear_share = 0;
  /// Kendall's tau-b.
  double tau = 0;
  double median_error = 0;
  /// The best of all over the best of a few: the model's first, and the mean for random ones.
  double picked = 0;
  double by_chance = 0;

  void add(const Fidelity& other, double weight) {
    for (const auto figure : {&Fidelity::share, &Fidelity::clear_share, &Fidelity::tau,
                              &Fidelity::median_error, &Fidelity::picked, &Fidelity::by_chance}) {
      this->*figure += weight * other.*figure;
    }
  }
};

void judge_picks(std::vector<Point> points, Fidelity& fidelity) {
  const std::size_t few = std::min(picks, points.size());
  std::ranges::sort(points, {}, &Point::estimate);
  const double picked =
      std::ranges::min(std::span(points).first(few), {}, &Point::measured).measured;
  std::ranges::sort(points, {}, &Point::measured);
  fidelity.picked = points.front().measured / picked;
  // The chance that none of the better ones is among them.
  double missed = 1;
  for (std::size_t rank = 0; rank < points.size(); ++rank) {
    const double taken =
        missed * static_cast<double>(few) / static_cast<double>(points.size() - rank);
    fidelity.by_chance += taken * points.front().measured / points[rank].measured;
    missed -= taken;
  }
}

Fidelity fidelity_of(const std::vector<Point>& points) {
  double right = 0;
  double wrong = 0;
  double clear = 0;
  double clearly_right = 0;
  double estimates_differ = 0;
  double measurements_differ = 0;
  std::vector<double> errors;
  for (const Point& one : points) {
    errors.push_back(std::abs(one.estimate / one.measured - 1));
    for (const Point& other : points) {
      const double agreement = (one.estimate - other.estimate) * (one.measured - other.measured);
      const bool is_clear = one.measured > other.measured * (1 + noise);
      right += agreement > 0 ? 1 : 0;
      wrong += agreement < 0 ? 1 : 0;
      clear += is_clear ? 1 : 0;
      clearly_right += is_clear && agreement > 0 ? 1 : 0;
      estimates_differ += one.estimate != other.estimate ? 1 : 0;
      measurements_differ += one.measured != other.measured ? 1 : 0;
    }
  }
  Fidelity fidelity{right / measurements_differ, clearly_right / clear,
                    (right - wrong) / std::sqrt(estimates_differ * measurements_differ),
                    median(errors)};
  judge_picks(points, fidelity);
  return fidelity;
}

/// By what is estimated, and from what.
using Points = std::map<std::string, std::vector<Point>>;

Points points_of(const Run& run, const analysis::ProblemOnClass& scope) {
  const std::span<const Counter> attributes = run.attributes_of(scope.device_class);
  const std::uint32_t units = run.classes()[scope.device_class].compute_units;
  const std::optional<Work>& work = run.problems()[scope.problem].work;
  const std::vector<CounterColumn> columns = all_counters(run, scope.problem);
  Points points;
  for (const Row row : analysis::current_rows(run, scope.problem, scope.device_class)) {
    const std::vector<Counter> counters = counters_at(columns, run.index_in_table(row));
    if (run.status(row) != Status::ok || !value_of(counters, simulated_share)) {
      continue;
    }
    std::vector<Counter> uncounted = counters;
    std::erase_if(uncounted, [](const Counter& counter) { return counter.source == "oclgrind"; });
    const double measured_ms = run.time_ms(row);
    const std::vector<Counter> foreign = analysis::for_any_class(counters);
    const double modelled_ms = analysis::estimate_time_ms(attributes, units, counters).value();
    const double foreign_ms = analysis::estimate_time_ms(attributes, units, foreign).value();
    points["time"].push_back({modelled_ms, measured_ms});
    points["time, before any build"].push_back({foreign_ms, measured_ms});
    if (const std::optional<double> measured_j = value_of(counters, "energy_j")) {
      const auto energy = [&](std::span<const Counter> known, double time_ms) {
        return Point{
            analysis::estimate_power_w(attributes, work, known, time_ms).value() * time_ms / 1e3,
            *measured_j};
      };
      points["energy from modelled time"].push_back(energy(counters, modelled_ms));
      points["energy from modelled time, before any build"].push_back(energy(foreign, foreign_ms));
      points["energy from measured time"].push_back(energy(counters, measured_ms));
      points["energy from measured time, without counts"].push_back(energy(uncounted, measured_ms));
      points["energy from measured time, at base power"].push_back(
          {analysis::estimate_power_w(attributes, {}, {}, measured_ms).value() * measured_ms / 1e3,
           *measured_j});
    }
  }
  return points;
}

void print(const std::string& problem, std::size_t count, const Fidelity& fidelity) {
  fmt::print(
      "  {:<24}{:>5}  {:5.1f}% of pairs, {:5.1f}% of clear ones, tau {:5.2f}, median error "
      "{:3.0f}%; "
      "{} picks reach {:3.0f}% of the best, random ones {:3.0f}%\n",
      problem, count, 100 * fidelity.share, 100 * fidelity.clear_share, fidelity.tau,
      100 * fidelity.median_error, picks, 100 * fidelity.picked, 100 * fidelity.by_chance);
}

Run merged(const std::vector<std::string>& paths) {
  std::vector<Run> runs(paths.size());
  std::ranges::transform(paths, runs.begin(), store::read_data);
  std::vector<const Run*> sources(runs.size());
  std::ranges::transform(runs, sources.begin(), [](const Run& run) { return &run; });
  return store::merge(sources).run;
}

void report(const std::vector<std::string>& paths) {
  const Run run = merged(paths);
  std::map<std::string, std::multimap<std::string, std::vector<Point>>> by_quantity;
  for (const analysis::ProblemOnClass& scope : analysis::select(run, {})) {
    if (!run.attributes_of(scope.device_class).empty()) {
      for (auto& [quantity, points] : points_of(run, scope)) {
        by_quantity[quantity].emplace(run.problems()[scope.problem].name, std::move(points));
      }
    }
  }
  if (by_quantity.empty()) {
    throw InputError("usage: cost_model_fidelity DATA..., with results, their counts and a probe");
  }
  for (const auto& [quantity, problems] : by_quantity) {
    fmt::print("{}\n", quantity);
    Fidelity mean;
    std::size_t count = 0;
    for (const auto weight = 1 / static_cast<double>(problems.size());
         const auto& [problem, points] : problems) {
      const Fidelity fidelity = fidelity_of(points);
      print(problem, points.size(), fidelity);
      mean.add(fidelity, weight);
      count += points.size();
    }
    print("mean", count, mean);
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::report);
}
