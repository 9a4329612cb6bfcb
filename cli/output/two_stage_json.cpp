#include <nlohmann/json.hpp>

#include "cli/output/json_text.hpp"
#include "cli/output/standings_json.hpp"
#include "cli/output/two_stage_output.hpp"

namespace portune::cli {
namespace {

namespace two_stage = analysis::two_stage;

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// What is not a number becomes null when it is printed.
Json outcome_json(const two_stage::Outcome& outcome) {
  Json json = Json::object();
  for (std::size_t target = 0; target < outcome.size(); ++target) {
    json[std::string(two_stage::target_names[target])] = outcome[target];
  }
  return json;
}

Json feature_names_json(std::span<const two_stage::Feature> features) {
  Json names = Json::array();
  for (const two_stage::Feature& feature : features) {
    names.push_back(feature.name);
  }
  return names;
}

Json trained_problem_json(const two_stage::Model& model, const two_stage::Layout& layout) {
  Json devices = Json::array();
  for (const two_stage::Predictor& predictor : model.predictors) {
    if (predictor.problem == layout.problem && !predictor.device.empty()) {
      devices.push_back({{"device", predictor.device},
                         {"kept", feature_names_json(predictor.stages.front().kept)},
                         {"dropped", feature_names_json(predictor.stages.front().dropped)}});
    }
  }
  Json errors = Json::array();
  for (const auto& [held_out, knowledge, score] : model.scores) {
    if (score.problem == layout.problem) {
      errors.push_back({{"held_out", to_text(held_out)},
                        {"basis", to_text(knowledge)},
                        {"results", score.results},
                        {"mean_error", outcome_json(score.errors)},
                        {"chosen_block_loss", score.chosen_block_loss}});
    }
  }
  return {{"problem", layout.problem},
          {"sizes", layout.names(two_stage::Role::size)},
          {"block", layout.names(two_stage::Role::block)},
          {"devices", devices},
          {"errors", errors}};
}

Json launch_forecast_json(const two_stage::Forecast& forecast) {
  Json json = {{"problem", forecast.problem},
               {"device", forecast.device},
               {"sizes", Json::object()},
               {"configuration", Json::object()}};
  for (const auto& [name, value, is_size] : forecast.settings) {
    json[is_size ? "sizes" : "configuration"][name] =
        std::visit([](const auto& held) { return Json(held); }, value);
  }
  json.update(outcome_json(forecast.outcome));
  json["rank"] = forecast.rank ? Json(*forecast.rank) : Json();
  json["best_block"] = text_or_null(forecast.best_block);
  json["basis"] = to_text(forecast.knowledge);
  json["caution"] = text_or_null(to_text(forecast.caution));
  return json;
}

}  // namespace

std::string two_stage_training_json(const two_stage::Model& model) {
  Json problems = Json::array();
  for (const two_stage::Layout& layout : model.layouts) {
    problems.push_back(trained_problem_json(model, layout));
  }
  return json_text(Json{{"problems", problems}}) + '\n';
}

std::string two_stage_forecasts_json(std::span<const two_stage::Forecast> forecasts,
                                     std::span<const std::vector<std::string>> inactive) {
  Json json = {{"predictions", Json::array()}, {"best", Json::array()}};
  for (std::size_t row = 0; row < forecasts.size(); ++row) {
    json["predictions"].push_back(launch_forecast_json(forecasts[row]));
    mark_inactive(json["predictions"].back(), inactive[row]);
    if (forecasts[row].rank == 1U) {
      json["best"].push_back(json["predictions"].back());
    }
  }
  return json_text(json) + '\n';
}

}  // namespace portune::cli
