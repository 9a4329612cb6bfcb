// The figures that Falch and Elster and Starchart's authors give, measured on recorded spaces:
//
//     published_methods SEEDS TABLE...

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "analysis/learners/neural_ensemble.hpp"
#include "analysis/learners/regression_tree.hpp"
#include "benchmarks/program.hpp"
#include "core/support/statistics.hpp"
#include "orchestrator/replay/replay.hpp"
#include "orchestrator/strategies/encoding.hpp"
#include "store/data.hpp"

namespace portune::benchmarks {
namespace {

using orchestrator::RecordedTable;

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::uint64_t count_of(const RecordedTable& table, double share) {
  return static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(table.space().size())));
}

/// Fits a model to a random share of the space, whose failures count but teach nothing, and returns
/// its relative errors on all other valid points.
template <class Model, class Settings>
std::vector<double> errors(const RecordedTable& table, double share, const Settings& settings,
                           std::uint64_t seed) {
  std::vector<PointIndex> sample(table.space().size());
  std::iota(sample.begin(), sample.end(), 0);
  Dice(seed).shuffle(sample);
  std::vector<PointIndex> rest(sample.begin() + static_cast<std::ptrdiff_t>(count_of(table, share)),
                               sample.end());
  sample.resize(count_of(table, share));

  const auto log_time = [&](PointIndex point) {
    return std::log(table.run().time_ms(table.rows()[point]));
  };
  const auto failed = [&](PointIndex point) { return std::isnan(log_time(point)); };
  std::erase_if(sample, failed);
  std::erase_if(rest, failed);
  std::vector<double> targets(sample.size());
  std::ranges::transform(sample, targets.begin(), log_time);

  const orchestrator::Lattice lattice(table.space());
  const orchestrator::Encoding encoding(lattice);
  const Model model(encoding.rows(sample), targets, settings, seed);
  std::vector<double> relative(rest.size());
  std::ranges::transform(model.predict(encoding.rows(rest)), rest, relative.begin(),
                         [&](const analysis::Prediction& prediction, PointIndex point) {
                           return std::abs(std::expm1(prediction.mean - log_time(point)));
                         });
  return relative;
}

orchestrator::Replayed search(const RecordedTable& table, const std::string& strategy,
                              std::optional<std::uint64_t> budget, std::uint64_t seed) {
  return replay(table, {.strategy = strategy, .seed = seed, .budget = budget}, {});
}

struct Figure {
  std::string title;
  /// As a fraction.
  std::function<double(const RecordedTable&, std::uint64_t seed)> measure;
};

Figure neural_error(double share) {
  return {fmt::format("Networks' error, {:g}%", 100 * share), [=](const auto& table, auto seed) {
            return mean(
                errors<analysis::NeuralEnsemble>(table, share, analysis::NeuralSettings{}, seed));
          }};
}

Figure tree_error(double share) {
  return {fmt::format("Tree's error, {:g}%", 100 * share), [=](const auto& table, auto seed) {
            const analysis::TreeSettings starchart{.min_split = 10};
            return median(errors<analysis::RegressionTree>(table, share, starchart, seed));
          }};
}

Figure distance(const std::string& strategy, double share) {
  return {fmt::format("{}, {:g}%", strategy, 100 * share), [=](const auto& table, auto seed) {
            return 1 / search(table, strategy, count_of(table, share), seed).score - 1;
          }};
}

std::vector<Figure> figures() {
  const auto unbudgeted = [](const RecordedTable& table, std::uint64_t seed) {
    return search(table, "two-stage", std::nullopt, seed);
  };
  return {neural_error(0.011),
          neural_error(0.1),
          distance("two-stage", 0.011),
          distance("two-stage", 0.1),
          {"two-stage, no budget",
           [=](const auto& table, auto seed) { return 1 / unbudgeted(table, seed).score - 1; }},
          {"which tries",
           [=](const auto& table, auto seed) {
             return static_cast<double>(unbudgeted(table, seed).rows.size()) /
                    static_cast<double>(table.space().size());
           }},
          tree_error(0.003),
          tree_error(0.03),
          distance("starchart", 0.003)};
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) {
    throw InputError("usage: published_methods SEEDS TABLE...");
  }
  const std::uint64_t seeds = count_argument(arguments, 0, 1);
  const std::vector<Figure> columns = figures();
  fmt::print(
      "In %, as means over {} seeds. A strategy's figure is its distance from the optimum.\n",
      seeds);
  fmt::print("\n| Space |");
  for (const Figure& figure : columns) {
    fmt::print(" {} |", figure.title);
  }

  std::vector<double> means(columns.size());
  const std::span paths = std::span(arguments).subspan(1);
  for (const std::string& path : paths) {
    const Run results = store::read_data(path);
    const RecordedTable table(results, 0, 0);
    std::vector<double> cells(columns.size());
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        cells[column] += 100 * columns[column].measure(table, seed) / static_cast<double>(seeds);
      }
      means[column] += cells[column] / static_cast<double>(paths.size());
    }
    fmt::print("\n| {} {} | {:.2f} |", results.problems().front().name,
               results.classes().front().model, fmt::join(cells, " | "));
  }
  fmt::print("\n| Mean | {:.2f} |\n", fmt::join(means, " | "));
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::run);
}
