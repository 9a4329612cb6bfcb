#include "analysis/two_stage/model.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace portune::analysis::two_stage {
namespace {

Predictor fit_predictor(std::string problem, std::string device, const Examples& valid) {
  Predictor predictor{.problem = std::move(problem),
                      .device = std::move(device),
                      .stages = {Stages::fit(valid, Knowledge::all_static)}};
  if (!std::ranges::all_of(predictor.stages.front().kept, &Feature::is_setting)) {
    predictor.stages.push_back(Stages::fit(valid, Knowledge::settings));
  }
  return predictor;
}

Predictor fit_predictor(const Layout& layout, std::string device, const DataSet::Table& table) {
  Predictor predictor = fit_predictor(layout.problem, std::move(device), table.valid);
  predictor.failures = FailureModel::fit(table.valid, table.failed, layout);
  std::map<Feature, Predictor::Range> ranges;
  for (const Example* example : table.valid) {
    for (const auto& [feature, value] : example->features) {
      if (feature.is_own()) {
        Predictor::Range& range =
            ranges.try_emplace(feature, Predictor::Range{feature, value, value}).first->second;
        range.low = std::min(range.low, value);
        range.high = std::max(range.high, value);
      }
    }
  }
  for (const auto& [feature, range] : ranges) {
    predictor.ranges.push_back(range);
  }
  return predictor;
}

std::vector<HeldOutScore> assess(const DataSet& data, std::span<const Predictor> predictors) {
  std::vector<HeldOutScore> scores;
  for (const HeldOut held_out : all_held_out) {
    std::vector<Split> splits = splits_of(data, held_out);
    for (Score& score : scores_of(data, splits, Knowledge::all_static)) {
      scores.push_back({held_out, Knowledge::all_static, std::move(score)});
    }
    // Where no more than the settings is used, or a table is needed anyway, one figure tells all.
    std::erase_if(splits, [&](const Split& split) {
      return held_out >= HeldOut::devices ||
             std::ranges::none_of(predictors, [&](const Predictor& one) {
               return one.problem == split.training.front()->source->problem &&
                      !one.device.empty() && one.stages.size() > 1;
             });
    });
    for (Score& score : scores_of(data, splits, Knowledge::settings)) {
      scores.push_back({held_out, Knowledge::settings, std::move(score)});
    }
  }
  return scores;
}

}  // namespace

Model Model::train(const DataSet& data) {
  Model model;
  for (const DataSet::Subject& subject : data.subjects()) {
    model.layouts.push_back(subject.layout);
    DataSet::Table pool{.valid = subject.valid()};
    for (const auto& [device, table] : subject.tables) {
      pool.failed.insert(pool.failed.end(), table.failed.begin(), table.failed.end());
      if (!table.valid.empty()) {
        model.predictors.push_back(fit_predictor(subject.layout, device, table));
      }
    }
    if (differ_in(pool.valid, &Case::device)) {
      model.predictors.push_back(fit_predictor(subject.layout, "", pool));
    }
  }
  if (data.subjects().size() > 1) {
    model.predictors.push_back(fit_predictor("", "", data.valid()));
  }
  model.scores = assess(data, model.predictors);
  return model;
}

const Layout* Model::layout_of(std::string_view problem) const {
  const auto found = std::ranges::find(layouts, problem, &Layout::problem);
  return found == layouts.end() ? nullptr : &*found;
}

const Predictor* Model::find(std::string_view problem, std::string_view device) const {
  const auto found = std::ranges::find_if(predictors, [&](const Predictor& one) {
    return one.problem == problem && one.device == device;
  });
  return found == predictors.end() ? nullptr : &*found;
}

std::vector<std::string> Model::problems() const {
  std::vector<std::string> names(layouts.size());
  std::ranges::transform(layouts, names.begin(), &Layout::problem);
  return names;
}

std::vector<std::string> Model::devices(std::string_view problem) const {
  std::vector<std::string> names;
  for (const Predictor& one : predictors) {
    if (one.problem == problem && !one.device.empty()) {
      names.push_back(one.device);
    }
  }
  return names;
}

}  // namespace portune::analysis::two_stage
