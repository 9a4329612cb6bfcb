#include "cli/modes/train_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/shapes/assessment.hpp"
#include "analysis/shapes/state.hpp"
#include "analysis/shapes/training.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/output/json_text.hpp"
#include "core/class_labels.hpp"
#include "core/error.hpp"

namespace portune::cli {
namespace {

namespace shapes = analysis::shapes;

/// With fewer, a network has little to go by.
constexpr std::size_t few_shapes = 20;

struct ShapeReport {
  const shapes::Model& model;
  std::size_t results = 0;
  bool is_cross_validated = false;
  /// By the label of their class.
  std::map<std::string, std::vector<shapes::Verdict>> verdicts;

  [[nodiscard]] std::string grid_text() const {
    return to_text(model.state().features.grid, model.size_names(), model.parameters());
  }
};

auto naming_files(std::span<const std::string> paths, const auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", fmt::join(paths, ", "), error.what()));
  }
}

shapes::DataSet load_shapes(std::span<const std::string> paths,
                            const std::optional<std::string>& problem) {
  std::vector<Run> runs(paths.size());
  std::ranges::transform(paths, runs.begin(),
                         [](const std::string& path) { return load_data(path).run; });
  std::vector<std::string> notes;
  shapes::DataSet data =
      naming_files(paths, [&] { return shapes::data_set_of(runs, problem, notes); });
  for (const std::string& note : notes) {
    fmt::print(stderr, "note: {}\n", note);
  }
  return data;
}

std::map<std::string, std::vector<shapes::Verdict>> by_class_label(
    std::span<const shapes::Verdict> verdicts) {
  std::vector<DeviceClass> classes;
  for (const shapes::Verdict& verdict : verdicts) {
    if (std::ranges::count(classes, verdict.device_class) == 0) {
      classes.push_back(verdict.device_class);
    }
  }
  const std::vector<std::string> labels = class_labels(classes);
  std::map<std::string, std::vector<shapes::Verdict>> grouped;
  for (const shapes::Verdict& verdict : verdicts) {
    const auto position = std::ranges::find(classes, verdict.device_class) - classes.begin();
    grouped[*(labels.begin() + position)].push_back(verdict);
  }
  return grouped;
}

void print_tallies(std::span<const shapes::Verdict> verdicts) {
  std::vector<double> tried(verdicts.size());
  std::ranges::transform(verdicts, tried.begin(), [](const shapes::Verdict& verdict) {
    return static_cast<double>(verdict.tried);
  });
  fmt::print("  The best speed is that of the configurations tried there: {:.0f} in the median.\n",
             median(tried));
  constexpr std::array phrases = {"the model's pick", "the nearest tuned shape's winner",
                                  "the best single configuration"};
  fmt::print("  {:<32}  {:>6}  {:>6}  {:>8}  {:>10}  {:>6}\n", "share of the best speed", "mean",
             "worst", "over 95%", "unmeasured", "failed");
  for (std::size_t chooser = 0; chooser < phrases.size(); ++chooser) {
    const shapes::Tally tally = shapes::tally(verdicts, chooser);
    fmt::print("  {:<32}  {:>5.1f}%  {:>5.1f}%  {:>8}  {:>10}  {:>6}\n", phrases.at(chooser),
               100 * tally.geometric_mean, 100 * tally.worst, tally.close, tally.stand_ins,
               tally.failures);
  }
}

void print_shape_report(const ShapeReport& report) {
  const shapes::Model& model = report.model;
  fmt::print("Trained on {}: {} results at {} shapes, on {} class{} of device\n", model.problem(),
             report.results, model.shapes().size(), model.targets().size(),
             model.targets().size() == 1 ? "" : "es");
  fmt::print("Work-groups, as found from the results: {}\n", report.grid_text());
  if (report.verdicts.empty()) {
    fmt::print("\nThere are no held-out shapes to judge it by.\n");
  }
  for (const auto& [label, verdicts] : report.verdicts) {
    fmt::print("\n{} held-out shapes on {}{}\n", verdicts.size(), label,
               report.is_cross_validated ? ", by cross-validation" : "");
    print_tallies(verdicts);
  }
}

nlohmann::ordered_json held_out_json(std::span<const shapes::Verdict> verdicts,
                                     const shapes::Model& model) {
  nlohmann::ordered_json json;
  for (std::size_t chooser = 0; chooser < shapes::chooser_names.size(); ++chooser) {
    const shapes::Tally tally = shapes::tally(verdicts, chooser);
    json[shapes::chooser_names.at(chooser)] = {{"geometric_mean", tally.geometric_mean},
                                               {"worst", tally.worst},
                                               {"over_95_percent", tally.close},
                                               {"unmeasured", tally.stand_ins},
                                               {"failed", tally.failures}};
  }
  for (const shapes::Verdict& verdict : verdicts) {
    nlohmann::ordered_json entry;
    for (std::size_t size = 0; size < verdict.shape.size(); ++size) {
      entry["sizes"][model.size_names()[size]] = verdict.shape[size];
    }
    entry["best_ms"] = verdict.best_ms;
    entry["tried"] = verdict.tried;
    for (std::size_t chooser = 0; chooser < shapes::chooser_names.size(); ++chooser) {
      entry[shapes::chooser_names.at(chooser)] = verdict.choices.at(chooser).merit;
    }
    json["shapes"].push_back(std::move(entry));
  }
  return json;
}

void print_shape_json(const ShapeReport& report) {
  nlohmann::ordered_json held_out = nlohmann::ordered_json::array();
  for (const auto& [label, verdicts] : report.verdicts) {
    held_out.push_back({{"device", label}});
    held_out.back().update(held_out_json(verdicts, report.model));
  }
  fmt::print("{}\n", json_text({{"problem", report.model.problem()},
                                {"results", report.results},
                                {"shapes", report.model.shapes().size()},
                                {"groups", report.grid_text()},
                                {"cross_validated", report.is_cross_validated},
                                {"held_out", held_out}}));
}

}  // namespace

void ShapeTraining::declare(Arguments& arguments) {
  arguments.flag("--shapes", is_wanted,
                 "Learn instead to pick a configuration for any size, from runs of many sizes");
  arguments.option("--problem", "NAME", problem,
                   "With --shapes: which problem; a part of its name will do");
  arguments.option("--test", "RUN.h5", test_paths,
                   "With --shapes: judge the model by the shapes in this run, which it does not "
                   "learn from (default: by cross-validation)");
}

void ShapeTraining::check(bool has_other_flags) const {
  if (is_wanted && has_other_flags) {
    throw InputError("--shapes goes with neither --two-stage nor --device");
  }
  if (!is_wanted && (problem || !test_paths.empty())) {
    throw InputError("--problem and --test need --shapes");
  }
}

void ShapeTraining::run(std::span<const std::string> paths, bool as_json,
                        const std::function<void(StoredModel)>& save) const {
  const shapes::DataSet data = load_shapes(paths, problem);
  const std::optional<shapes::DataSet> test =
      test_paths.empty() ? std::nullopt : std::optional(load_shapes(test_paths, data.problem.name));
  const shapes::GridFormula grid = find_grid_formula(data);
  const shapes::Model model = naming_files(paths, [&] { return train(data, grid); });
  if (model.shapes().size() < few_shapes) {
    fmt::print(stderr,
               "note: there is little to learn from: {} shape{}. `portune tune` draws more from "
               "ranges, as in --size {}=16..4096\n",
               model.shapes().size(), model.shapes().size() == 1 ? "" : "s",
               fmt::join(model.size_names(), "=16..4096,"));
  }
  ShapeReport report{.model = model, .is_cross_validated = !test};
  for (const shapes::ShapeCase& one : data.cases) {
    report.results += one.attempts.size();
  }
  report.verdicts =
      by_class_label(test ? naming_files(test_paths, [&] { return assess(model, data, *test); })
                          : cross_validate(data, grid));
  save(model.stored());
  (as_json ? print_shape_json : print_shape_report)(report);
}

}  // namespace portune::cli
