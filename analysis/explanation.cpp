#include "analysis/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "analysis/history.hpp"
#include "analysis/learners/regression_tree.hpp"
#include "analysis/stored_goals.hpp"
#include "core/error.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

using NodeId = RegressionTree::NodeId;

/// The times that any result has, the counters and the metrics. `time_ms` is always there.
std::vector<std::string> measured_columns(const Run& run) {
  std::vector<std::string> names{"time_ms"};
  const auto add = [&](std::string_view name, std::span<const double> values) {
    if (std::ranges::find(names, name) == names.end() &&
        std::ranges::any_of(values, [](double value) { return std::isfinite(value); })) {
      names.emplace_back(name);
    }
  };
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    const ResultTable& table = run.results(problem);
    for (const char* name : metric::member_times) {
      add(name, column_named(name, table, {}));
    }
    for (const CounterColumn& counter : counters_and_metrics(run, problem)) {
      add(counter.name, counter.values);
    }
  }
  return names;
}

void check_column(const Run& run, const std::string& name) {
  const std::vector<std::string> known = measured_columns(run);
  if (std::ranges::find(known, name) == known.end()) {
    const std::string hint = suggestion(name, known);
    throw InputError(
        fmt::format("--column: '{}' was not measured{}", name,
                    hint.empty() ? fmt::format("; these were: {}", fmt::join(known, ", ")) : hint));
  }
}

/// Starchart divides no fewer than ten results, which would leave a small space unexplained.
TreeSettings tree_settings(std::size_t count) {
  return {.min_split = std::clamp<std::size_t>(count / 5, 2, 10)};
}

/// By ten-fold cross-validation, cut short once enough rows have been held out.
HeldOutError held_out_error(const FeatureRows& rows, std::span<const double> targets,
                            const TreeSettings& settings, bool logarithmic, double variance) {
  constexpr std::size_t folds = 10;
  constexpr std::size_t enough = 10'000;
  const BinnedRows binned(rows);
  Dice dice(0);
  std::vector<std::size_t> order = every_row(rows.size());
  dice.shuffle(order);

  std::vector<double> errors;
  double squares = 0;
  for (std::size_t fold = 0; fold < folds && errors.size() < enough; ++fold) {
    std::vector<std::size_t> training;
    std::vector<std::size_t> held_out;
    for (std::size_t place = 0; place < order.size(); ++place) {
      (place % folds == fold ? held_out : training).push_back(order[place]);
    }
    std::ranges::sort(training);
    const std::vector<Prediction> predictions =
        RegressionTree(binned, targets, std::move(training), settings, dice).predict(rows);
    for (const std::size_t row : held_out) {
      const double miss = predictions[row].mean - targets[row];
      errors.push_back(std::abs(logarithmic ? std::expm1(miss) : miss));
      squares += miss * miss;
    }
  }
  return {.median = median(errors),
          .explained = 1 - squares / static_cast<double>(errors.size()) / variance};
}

/// Fills in an explanation from the tree that it grows.
class Explainer {
 public:
  /// `values` has one for each row of `features`, and is not empty.
  Explainer(const ExplanationFeatures& features, std::span<const double> values, std::size_t depth,
            Explanation& explanation)
      : m_features(features),
        m_values(values),
        m_depth(depth),
        m_explanation(explanation),
        m_logarithmic(std::ranges::min(values) > 0),
        m_targets(targets()),
        m_tree(features.rows(), m_targets, tree_settings(values.size())) {}

  void explain() {
    m_explanation.logarithmic = m_logarithmic;
    add_subspace(0, {}, every_row(m_values.size()));
    rank_subspaces();
    rank_parameters();
    if (const double variance = m_tree.nodes().front().variance; variance > 0) {
      TreeSettings settings = tree_settings(m_values.size());
      m_explanation.full_depth_error =
          held_out_error(m_features.rows(), m_targets, settings, m_logarithmic, variance);
      settings.max_depth = m_depth;
      m_explanation.error =
          held_out_error(m_features.rows(), m_targets, settings, m_logarithmic, variance);
    }
  }

 private:
  [[nodiscard]] std::vector<double> targets() const {
    std::vector<double> targets(m_values.size());
    std::ranges::transform(m_values, targets.begin(),
                           [&](double value) { return m_logarithmic ? std::log(value) : value; });
    return targets;
  }

  [[nodiscard]] double share_of(NodeId split) const {
    const RegressionTree::Node& root = m_tree.nodes().front();
    return m_tree.gain(split) / (root.variance * root.count);
  }

  /// Adds it and all below it, and returns its position.
  std::size_t add_subspace(NodeId id, const std::vector<Criterion>& path,
                           std::span<const std::size_t> rows) {
    const RegressionTree::Node& node = m_tree.nodes()[id];
    const auto [least, greatest] =
        std::ranges::minmax(rows, {}, [&](std::size_t row) { return m_values[row]; });
    const double typical = m_logarithmic ? std::exp(node.mean) : node.mean;
    std::vector<Subspace>& subspaces = m_explanation.subspaces;
    const std::size_t position = subspaces.size();
    subspaces.push_back({.path = path,
                         .count = rows.size(),
                         .typical = std::clamp(typical, m_values[least], m_values[greatest]),
                         .least = m_values[least],
                         .greatest = m_values[greatest]});
    if (node.is_leaf() || path.size() == m_depth) {
      return position;
    }

    ExplanationFeatures::Sides sides;
    for (const std::size_t row : rows) {
      sides[m_features.rows()[row][node.feature] > node.threshold ? 1 : 0].push_back(row);
    }
    const std::array<Criterion, 2> criteria = m_features.criteria(node.feature, sides);
    subspaces[position].share = share_of(id);
    for (const NodeId side : {0U, 1U}) {
      std::vector<Criterion> longer = path;
      longer.push_back(criteria[side]);
      const std::size_t part = add_subspace(node.left + side, longer, sides[side]);
      subspaces[position].parts.push_back(part);
    }
    return position;
  }

  void rank_subspaces() {
    const std::vector<Subspace>& subspaces = m_explanation.subspaces;
    std::vector<std::size_t> leaves;
    for (std::size_t position = 0; position < subspaces.size(); ++position) {
      (subspaces[position].parts.empty() ? leaves : m_explanation.splits).push_back(position);
    }
    std::ranges::stable_sort(m_explanation.splits, std::greater(),
                             [&](std::size_t split) { return subspaces[split].share; });
    m_explanation.best = std::ranges::min(leaves, {}, [&](std::size_t leaf) {
      return m_explanation.is_maximised ? -subspaces[leaf].typical : subspaces[leaf].typical;
    });
  }

  void rank_parameters() {
    std::vector<double> shares(m_features.rows().width());
    for (NodeId id = 0; id < m_tree.nodes().size(); ++id) {
      if (const RegressionTree::Node& node = m_tree.nodes()[id]; !node.is_leaf()) {
        shares[node.feature] += share_of(id);
      }
    }
    std::vector<Influence>& influences = m_explanation.influences;
    for (std::size_t feature = 0; feature < shares.size(); ++feature) {
      const std::string& parameter = m_features.parameter_of(feature);
      if (influences.empty() || influences.back().parameter != parameter) {
        influences.push_back({parameter});
      }
      influences.back().share += shares[feature];
    }
    std::ranges::stable_sort(influences, std::greater(), &Influence::share);
  }

  const ExplanationFeatures& m_features;
  std::span<const double> m_values;
  std::size_t m_depth;
  Explanation& m_explanation;
  bool m_logarithmic;
  std::vector<double> m_targets;
  RegressionTree m_tree;
};

}  // namespace

Explanation explain(const Run& run, ProblemId problem, ClassId device_class,
                    const ExplanationSettings& settings) {
  check_column(run, settings.column);
  const ResultTable& table = run.results(problem);
  const std::vector<double> column =
      column_named(settings.column, table, counters_and_metrics(run, problem));
  const Goal goal = latest_goal(run, problem);

  Explanation explanation{.problem = problem,
                          .device_class = device_class,
                          .column = settings.column,
                          .is_maximised = goal.maximises() && goal.objective() == settings.column};
  std::vector<std::size_t> entries;
  std::vector<double> values;
  for (const Row row : current_rows(run, problem, device_class)) {
    const std::size_t entry = run.index_in_table(row);
    if (!std::isfinite(column[entry])) {
      ++explanation.left_out;
      continue;
    }
    entries.push_back(entry);
    values.push_back(column[entry]);
  }
  if (!values.empty()) {
    const ExplanationFeatures features(run.problems()[problem].parameters, table.parameters,
                                       std::move(entries));
    Explainer(features, values, settings.depth, explanation).explain();
  }
  return explanation;
}

}  // namespace portune::analysis
