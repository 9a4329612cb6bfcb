#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/output/two_stage_output.hpp"
#include "store/csv.hpp"

namespace portune::cli {
namespace {

namespace two_stage = analysis::two_stage;

std::string share_or_dash(double share) {
  return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share);
}

std::string names_or_none(const std::vector<std::string>& names) {
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

std::string kept_features_text(const two_stage::Predictor& predictor) {
  const two_stage::Stages& stages = predictor.stages.front();
  std::vector<std::string> names(stages.kept.size());
  std::ranges::transform(stages.kept, names.begin(), &two_stage::Feature::name);
  return fmt::format("  {} keeps {} of {} features: {}\n", predictor.device, names.size(),
                     names.size() + stages.dropped.size(), names_or_none(names));
}

std::string held_out_table(const two_stage::Model& model, const std::string& problem) {
  constexpr const char* line = "  {:32}{:>8}{:>11}{:>16}{:>10}{:>14}\n";
  std::string rows;
  for (const auto& [held_out, knowledge, score] : model.scores) {
    if (score.problem == problem) {
      const bool is_from_settings = knowledge == two_stage::Knowledge::settings;
      rows += fmt::format(line, is_from_settings ? "  from the settings alone" : to_text(held_out),
                          score.results, share_or_dash(score.errors[two_stage::occupancy_target]),
                          share_or_dash(score.errors[two_stage::eligible_target]),
                          share_or_dash(score.errors[two_stage::time_target]),
                          share_or_dash(score.chosen_block_loss));
    }
  }
  return rows.empty() ? "  Nothing could be held out, so its error is not known.\n"
                      : fmt::format(line, "Mean error on held-out", "results", "occupancy",
                                    "eligible warps", "time", "chosen block") +
                            rows;
}

}  // namespace

std::string two_stage_training_text(const two_stage::Model& model) {
  std::string text;
  for (const two_stage::Layout& layout : model.layouts) {
    text += fmt::format("{}{}\n  Sizes: {}\n  Block size: {}\n", text.empty() ? "" : "\n",
                        layout.problem, names_or_none(layout.names(two_stage::Role::size)),
                        names_or_none(layout.names(two_stage::Role::block)));
    for (const two_stage::Predictor& predictor : model.predictors) {
      text += predictor.problem == layout.problem && !predictor.device.empty()
                  ? kept_features_text(predictor)
                  : "";
    }
    text += '\n' + held_out_table(model, layout.problem);
  }
  return text;
}

std::string two_stage_forecasts_csv(std::span<const two_stage::Forecast> forecasts) {
  std::vector<std::string> columns;
  std::string text = "problem,device";
  for (const two_stage::Forecast& forecast : forecasts) {
    for (const two_stage::Setting& setting : forecast.settings) {
      if (std::ranges::count(columns, setting.name) == 0) {
        text += ',' + store::text_cell(columns.emplace_back(setting.name));
      }
    }
  }
  text +=
      fmt::format(",{},rank,best_block,basis,caution\n", fmt::join(two_stage::target_names, ","));
  for (const two_stage::Forecast& forecast : forecasts) {
    text += store::text_cell(forecast.problem) + ',' + store::text_cell(forecast.device);
    for (const std::string& column : columns) {
      const auto setting = std::ranges::find(forecast.settings, column, &two_stage::Setting::name);
      text += ',';
      text += setting == forecast.settings.end() ? "" : store::text_cell(to_text(setting->value));
    }
    for (const double value : forecast.outcome) {
      text += std::isnan(value) ? "," : fmt::format(",{:.5g}", value);
    }
    text += fmt::format(",{},{},{},{}\n", forecast.rank ? std::to_string(*forecast.rank) : "",
                        store::text_cell(forecast.best_block), to_text(forecast.knowledge),
                        to_text(forecast.caution));
  }
  return text;
}

}  // namespace portune::cli
