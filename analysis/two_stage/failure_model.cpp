#include "analysis/two_stage/failure_model.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr BoostingSettings risk_boosting{
    .stages = 40, .learning_rate = 0.3, .tree = {.max_depth = 6}};

std::string configuration_key(const Case& one, const Layout& layout) {
  return layout.key(one, {Role::block, Role::parameter});
}

}  // namespace

FailureModel FailureModel::fit(const Examples& valid, const Examples& failed,
                               const Layout& layout) {
  FailureModel model;
  if (failed.empty()) {
    return model;
  }
  std::set<std::string> working;
  for (const Example* example : valid) {
    working.insert(configuration_key(*example->source, layout));
  }
  for (const Example* example : failed) {
    const std::string key = configuration_key(*example->source, layout);
    if (example->source->status == Status::wrong_result || !working.contains(key)) {
      model.barred.insert(key);
    }
  }

  Examples all = valid;
  all.insert(all.end(), failed.begin(), failed.end());
  std::vector<double> has_failed(valid.size(), 0);
  has_failed.resize(all.size(), 1);
  model.features = usable_features(all, Knowledge::settings);
  model.risk = boost_mean(rows_of(all, model.features), has_failed, risk_boosting, 0);
  return model;
}

bool FailureModel::bars(const Case& one, const Layout& layout) const {
  return !barred.empty() && barred.contains(configuration_key(one, layout));
}

std::vector<bool> FailureModel::suspects(const Examples& examples) const {
  std::vector<bool> verdicts;
  for (const double chance : risk.at(rows_of(examples, features))) {
    verdicts.push_back(chance > 0.5);
  }
  return verdicts;
}

}  // namespace portune::analysis::two_stage
