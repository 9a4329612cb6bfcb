#include "cli/modes/two_stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/two_stage/stored.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/modes/two_stage_launches.hpp"
#include "cli/output/two_stage_output.hpp"
#include "core/error.hpp"

namespace portune::cli {
namespace {

namespace two_stage = analysis::two_stage;

/// Adds the files' names to any InputError.
auto blaming_files(std::span<const std::string> paths, const auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}{}: {}", paths.front(),
                                 paths.size() > 1 ? " and the other files" : "", error.what()));
  }
}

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
      fmt::print(stderr, "note: {} on {} has too few or no counts of {}, so {}\n",
                 predictor.problem, predictor.device, fmt::join(missing, " or "),
                 missing.size() == 1 ? "the first stage does without"
                                     : "its time is predicted in one stage");
    }
  }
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

void TwoStageTraining::declare(Arguments& arguments) {
  arguments.flag("--two-stage", is_wanted,
                 "Learn instead to predict occupancy, eligible warps, time and the best block "
                 "size for configurations and sizes that have not run");
  arguments.option("--size-column", "NAME", size_columns,
                   "With --two-stage: a column of a table that is a size. Repeat it for each");
  arguments.option("--block-column", "NAME", block_columns,
                   "With --two-stage: a parameter that is the block size along one axis");
}

void TwoStageTraining::check(bool has_device) const {
  if (is_wanted && has_device) {
    throw InputError("--device does not go with --two-stage, which judges every device");
  }
  if (!is_wanted && !(size_columns.empty() && block_columns.empty())) {
    throw InputError("--size-column and --block-column need --two-stage");
  }
}

void TwoStageTraining::run(std::span<const std::string> paths, bool as_json,
                           const std::function<void(StoredModel)>& save) const {
  std::vector<Run> runs(paths.size());
  std::ranges::transform(paths, runs.begin(),
                         [](const std::string& path) { return load_data(path).run; });
  std::vector<std::string> notes;
  const two_stage::Model model = blaming_files(paths, [&] {
    return two_stage::Model::train(two_stage::DataSet(
        two_stage::cases_of(runs, notes), {.sizes = size_columns, .blocks = block_columns}));
  });
  for (const std::string& note : notes) {
    fmt::print(stderr, "note: {}\n", note);
  }
  note_missing_targets(model);
  save(stored(model));
  fmt::print("{}", (as_json ? two_stage_training_json : two_stage_training_text)(model));
}

bool has_two_stage_model(const ModelFile& file) { return file.has(two_stage::model_kind); }

std::string predict_two_stage(const ModelFile& file, const TwoStageQuery& query, bool as_json) {
  const two_stage::Model model = two_stage::restored(file);
  const std::vector<two_stage::Case> launches = launches_asked_about(model, query);
  const std::vector<two_stage::Forecast> forecasts =
      blaming_files({&query.data, 1}, [&] { return forecast(model, launches); });
  std::set<std::string> warnings = {""};
  for (const two_stage::Forecast& one : forecasts) {
    if (const auto [warning, is_new] = warnings.insert(warning_about(model, one)); is_new) {
      fmt::print(stderr, "warning: {}\n", *warning);
    }
  }
  return (as_json ? two_stage_forecasts_json : two_stage_forecasts_csv)(forecasts);
}

}  // namespace portune::cli
