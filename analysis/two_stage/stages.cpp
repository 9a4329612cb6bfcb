#include "analysis/two_stage/stages.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "analysis/two_stage/feature_selection.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::size_t first_stage_folds = 3;
constexpr std::size_t most_to_fit = 8000;
constexpr std::size_t most_to_select = 1200;
/// No detail would make up for the differences between devices, or between problems.
constexpr std::size_t most_to_pool = 600;

/// Up to `most` of one problem on one device, or equally many of each such table.
Examples sample_of(const Examples& examples, std::size_t most) {
  std::map<std::pair<std::string_view, std::string_view>, Examples> tables;
  for (const Example* example : examples) {
    tables[{example->source->problem, example->source->device}].push_back(example);
  }
  const std::size_t share =
      tables.size() == 1 ? most : std::max<std::size_t>(most_to_pool / tables.size(), 1);
  Examples sample;
  Dice dice(0);
  for (auto& [subject, table] : tables) {
    dice.shuffle(table);
    std::ranges::copy(std::span(table).first(std::min(share, table.size())),
                      std::back_inserter(sample));
  }
  return sample;
}

FeatureRows with_column(const FeatureRows& rows, std::span<const double> column) {
  FeatureRows wider(rows.width() + 1);
  std::vector<double> values;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    values.assign(rows[row].begin(), rows[row].end());
    values.push_back(column[row]);
    wider.push_back(values);
  }
  return wider;
}

/// What estimators that never saw a row say of it. The second stage learns from these, since it
/// will be given none better. Nothing if some fold has too few targets.
std::optional<std::vector<double>> out_of_fold(const FeatureRows& rows,
                                               const std::vector<double>& targets,
                                               const Recipe& recipe, std::span<const Fold> folds) {
  std::vector<double> estimates(rows.size());
  for (const Fold& fold : folds) {
    const std::vector<double> taught = pick(targets, fold.training);
    if (!is_learnable(taught)) {
      return std::nullopt;
    }
    const Estimator estimator = Estimator::fit(pick(rows, fold.training), taught, recipe);
    for (std::size_t i = 0; const double estimate : estimator.at(pick(rows, fold.held_out))) {
      estimates[fold.held_out[i++]] = estimate;
    }
  }
  return estimates;
}

}  // namespace

Stages Stages::fit(const Examples& examples, Knowledge knowledge, const Method& method) {
  const Examples sample = sample_of(examples, most_to_fit);
  const std::vector<Feature> usable = usable_features(sample, knowledge);
  // In a pool, the errors on a held-out device or problem would drown what any feature adds.
  const bool is_pool = differ_in(sample, &Case::problem) || differ_in(sample, &Case::device);
  Stages stages{.kept = method.selects_features && !is_pool
                            ? select_features(sample_of(sample, most_to_select), usable)
                            : usable};
  std::ranges::set_difference(usable, stages.kept, std::back_inserter(stages.dropped));

  const FeatureRows rows = rows_of(sample, stages.kept);
  const std::vector<Fold> folds = inner_folds(sample, first_stage_folds);
  const Recipe recipe = Recipe::suiting(sample, stages.kept);
  FeatureRows second_rows = rows;
  for (std::size_t target = 0; method.has_first_stage && target < time_target; ++target) {
    const std::vector<double> targets = logarithms(sample, target);
    if (!is_learnable(targets)) {
      continue;
    }
    if (const auto estimates = out_of_fold(rows, targets, recipe, folds)) {
      stages.first[target] = Estimator::fit(rows, targets, recipe);
      second_rows = with_column(second_rows, *estimates);
    }
  }
  stages.second = Estimator::fit(second_rows, logarithms(sample, time_target), recipe);
  return stages;
}

bool Stages::can_predict(const Example& example) const {
  return std::ranges::all_of(kept, [&](const Feature& feature) { return example.has(feature); });
}

std::vector<Outcome> Stages::predict(const Examples& examples) const {
  std::vector<Outcome> outcomes(examples.size(), no_outcome);
  const auto record = [&](std::size_t target, std::span<const double> estimates) {
    for (std::size_t row = 0; row < outcomes.size(); ++row) {
      const double value = std::exp(estimates[row]);
      outcomes[row][target] = target == occupancy_target ? std::min(value, 100.0) : value;
    }
  };
  const FeatureRows rows = rows_of(examples, kept);
  FeatureRows second_rows = rows;
  for (std::size_t target = 0; target < first.size(); ++target) {
    if (first[target]) {
      const std::vector<double> estimates = first[target]->at(rows);
      record(target, estimates);
      second_rows = with_column(second_rows, estimates);
    }
  }
  record(time_target, second.at(second_rows));
  return outcomes;
}

}  // namespace portune::analysis::two_stage
