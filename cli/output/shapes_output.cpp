#include "cli/output/shapes_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "analysis/shapes/state.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/standings_json.hpp"
#include "cli/output/wording.hpp"
#include "core/results/class_labels.hpp"
#include "store/csv.hpp"

namespace portune::cli {
namespace {

namespace shapes = analysis::shapes;

std::string grid_text(const shapes::Model& model) {
  return to_text(model.state().features.grid, model.size_names(), model.parameters());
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

Json held_out_json(std::span<const shapes::Verdict> verdicts, const shapes::Model& model) {
  Json json;
  for (std::size_t chooser = 0; chooser < shapes::chooser_names.size(); ++chooser) {
    const shapes::Tally tally = shapes::tally(verdicts, chooser);
    json[shapes::chooser_names.at(chooser)] = {{"geometric_mean", tally.geometric_mean},
                                               {"worst", tally.worst},
                                               {"over_95_percent", tally.close},
                                               {"unmeasured", tally.stand_ins},
                                               {"failed", tally.failures}};
  }
  for (const shapes::Verdict& verdict : verdicts) {
    Json entry;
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

}  // namespace

void print_shape_report(const ShapeReport& report) {
  const shapes::Model& model = report.model;
  fmt::print("Trained on {}: {} at {}, on {} of device\n", model.problem(),
             so_many(report.results, "result"), so_many(model.shapes().size(), "shape"),
             so_many(model.targets().size(), "class"));
  fmt::print("Work-groups, as found from the results: {}\n", grid_text(report.model));
  if (report.verdicts.empty()) {
    fmt::print("\nThere are no held-out shapes to judge it by.\n");
  }
  for (const auto& [label, verdicts] : by_class_label(report.verdicts)) {
    fmt::print("\n{} on {}{}\n", so_many(verdicts.size(), "held-out shape"), label,
               report.is_cross_validated ? ", by cross-validation" : "");
    print_tallies(verdicts);
  }
}

void print_shape_json(const ShapeReport& report) {
  Json held_out = Json::array();
  for (const auto& [label, verdicts] : by_class_label(report.verdicts)) {
    held_out.push_back({{"device", label}});
    held_out.back().update(held_out_json(verdicts, report.model));
  }
  fmt::print("{}\n", json_text({{"problem", report.model.problem()},
                                {"results", report.results},
                                {"shapes", report.model.shapes().size()},
                                {"groups", grid_text(report.model)},
                                {"cross_validated", report.is_cross_validated},
                                {"held_out", held_out}}));
}

std::string picks_csv(const shapes::Model& model, std::span<const orchestrator::ShapePick> picks) {
  std::string text = "problem,device";
  for (const auto* names : {&model.size_names(), &model.parameters()}) {
    for (const std::string& name : *names) {
      text += ',' + store::text_cell(name);
    }
  }
  const bool has_inactive =
      std::ranges::any_of(picks, [](const auto& pick) { return !pick.inactive.empty(); });
  text += has_inactive ? ",far,inactive\n" : ",far\n";
  for (const orchestrator::ShapePick& pick : picks) {
    text += fmt::format("{},{},{}", store::text_cell(model.problem()),
                        store::text_cell(pick.device), fmt::join(pick.shape, ","));
    for (std::size_t i = 0; i < model.parameters().size(); ++i) {
      text += ',' +
              (pick.configuration.empty() ? "" : store::text_cell(to_text(pick.configuration[i])));
    }
    text += pick.configuration.empty() ? "," : fmt::format(",{:d}", pick.is_far);
    text += has_inactive ? fmt::format(",{}\n", fmt::join(pick.inactive, " ")) : "\n";
  }
  return text;
}

std::string picks_json(const shapes::Model& model, std::span<const orchestrator::ShapePick> picks) {
  Json entries = Json::array();
  for (const orchestrator::ShapePick& pick : picks) {
    entries.push_back(
        {{"problem", model.problem()},
         {"device", pick.device},
         {"sizes",
          configuration_json(model.size_names(), Values(pick.shape.begin(), pick.shape.end()))},
         {"configuration", pick.configuration.empty()
                               ? Json()
                               : configuration_json(model.parameters(), pick.configuration)},
         {"far", pick.is_far}});
    mark_inactive(entries.back(), pick.inactive);
  }
  return json_text({{"picks", entries}}) + '\n';
}

}  // namespace portune::cli
