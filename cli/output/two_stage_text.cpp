#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "cli/output/messages.hpp"
#include "cli/output/two_stage_output.hpp"
#include "cli/output/wording.hpp"
#include "store/csv.hpp"

namespace portune::cli {
namespace {

namespace two_stage = analysis::two_stage;

std::string share_or_dash(double share) { return std::isnan(share) ? "-" : in_percent(share); }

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

/// Of the time, as the end of a sentence; empty if it is not known.
std::string held_out_error(const two_stage::Model& model, two_stage::HeldOut held_out,
                           const std::string& problem) {
  std::vector<two_stage::Score> scores;
  for (const two_stage::HeldOutScore& entry : model.scores) {
    if (entry.held_out == held_out && entry.knowledge == two_stage::Knowledge::all_static &&
        (entry.score.problem == problem || held_out == two_stage::HeldOut::problems)) {
      scores.push_back(entry.score);
    }
  }
  return scores.empty()
             ? ""
             : fmt::format("; on held-out {} the time was off by {:.0f}% on average",
                           to_text(held_out), 100 * mean_of(scores).errors[two_stage::time_target]);
}

/// Empty if there is nothing to warn of.
std::string warning_about(const two_stage::Model& model, const two_stage::Forecast& forecast) {
  using enum two_stage::Caution;
  const std::vector<std::string> devices = model.devices(forecast.problem);
  switch (forecast.caution) {
    case extrapolated:
      return fmt::format("some sizes or parameters of {} lie beyond those it was trained on",
                         forecast.problem);
    case new_device:
      return fmt::format(
          "{} was not trained on {}, so its figures there {}", forecast.problem, forecast.device,
          devices.size() == 1
              ? "are those of " + devices.front()
              : "are a guess from its other devices" +
                    held_out_error(model, two_stage::HeldOut::devices, forecast.problem));
    case new_problem:
      return fmt::format("{} was not trained on, so its figures are a guess from other problems{}",
                         forecast.problem,
                         held_out_error(model, two_stage::HeldOut::problems, forecast.problem));
    default:
      return "";
  }
}

}  // namespace

void note_missing_targets(const two_stage::Model& model) {
  constexpr std::array<std::string_view, two_stage::time_target> phrases = {"occupancy",
                                                                            "eligible warps"};
  for (const two_stage::Predictor& predictor : model.predictors) {
    std::vector<std::string_view> missing;
    for (std::size_t target = 0; target < phrases.size(); ++target) {
      if (!predictor.stages.front().first[target]) {
        missing.push_back(phrases[target]);
      }
    }
    if (!missing.empty() && !predictor.device.empty()) {
      print_note(fmt::format("{} on {} has too few or no counts of {}, so {}", predictor.problem,
                             predictor.device, fmt::join(missing, " or "),
                             missing.size() == 1 ? "the first stage does without"
                                                 : "its time is predicted in one stage"));
    }
  }
}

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

std::string two_stage_forecasts_csv(std::span<const two_stage::Forecast> forecasts,
                                    std::span<const std::vector<std::string>> inactive) {
  std::vector<std::string> columns;
  std::string text = "problem,device";
  for (const two_stage::Forecast& forecast : forecasts) {
    for (const two_stage::Setting& setting : forecast.settings) {
      if (std::ranges::count(columns, setting.name) == 0) {
        text += ',' + store::text_cell(columns.emplace_back(setting.name));
      }
    }
  }
  const bool has_inactive =
      std::ranges::any_of(inactive, [](const auto& names) { return !names.empty(); });
  text += fmt::format(",{},rank,best_block,basis,caution{}\n",
                      fmt::join(two_stage::target_names, ","), has_inactive ? ",inactive" : "");
  for (std::size_t row = 0; row < forecasts.size(); ++row) {
    const two_stage::Forecast& forecast = forecasts[row];
    text += store::text_cell(forecast.problem) + ',' + store::text_cell(forecast.device);
    for (const std::string& column : columns) {
      const auto setting = std::ranges::find(forecast.settings, column, &two_stage::Setting::name);
      text += ',';
      text += setting == forecast.settings.end() ? "" : store::text_cell(to_text(setting->value));
    }
    for (const double value : forecast.outcome) {
      text += std::isnan(value) ? "," : fmt::format(",{:.5g}", value);
    }
    text += fmt::format(",{},{},{},{}", forecast.rank ? std::to_string(*forecast.rank) : "",
                        store::text_cell(forecast.best_block), to_text(forecast.knowledge),
                        to_text(forecast.caution));
    text += has_inactive ? fmt::format(",{}\n", fmt::join(inactive[row], " ")) : "\n";
  }
  return text;
}

void warn_of_forecasts(const two_stage::Model& model,
                       std::span<const two_stage::Forecast> forecasts) {
  std::set<std::string> warnings = {""};
  for (const two_stage::Forecast& forecast : forecasts) {
    if (const auto [warning, is_new] = warnings.insert(warning_about(model, forecast)); is_new) {
      print_warning(*warning);
    }
  }
}

}  // namespace portune::cli
