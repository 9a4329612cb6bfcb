#include <nlohmann/json.hpp>

#include "analysis/inactive.hpp"
#include "analysis/suite_summary.hpp"
#include "cli/output/bench_findings.hpp"
#include "cli/output/bench_output.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/standings_json.hpp"
#include "core/results/class_labels.hpp"

namespace portune::cli {
namespace {

Json transfer_json(const ProblemRecord& problem, const analysis::InactiveParameters& rules,
                   const std::optional<analysis::Transfer>& transfer) {
  if (!transfer) {
    return {};
  }
  Json efficiencies = Json::array();
  for (const std::optional<analysis::Efficiency>& cell : transfer->efficiencies) {
    efficiencies.push_back(cell ? Json(cell->value) : Json());
  }
  Json json = {{"configuration", configuration_json(problem.parameters, transfer->configuration)},
               {"efficiencies", efficiencies},
               {"score", transfer->score ? Json(*transfer->score) : Json()}};
  mark_inactive(json, rules.names_in(transfer->configuration));
  return json;
}

Json portability_json(const Run& run, const analysis::Portability& portability) {
  const ProblemRecord& problem = run.problems()[portability.problem];
  const analysis::InactiveParameters rules(run, portability.problem);
  const std::vector<std::string> labels = class_labels(run.classes());
  Json devices = Json::array();
  Json winners = Json::array();
  for (std::size_t i = 0; i < portability.classes.size(); ++i) {
    devices.push_back(labels[portability.classes[i]]);
    winners.push_back(transfer_json(problem, rules, portability.winners[i]));
  }
  return {{"problem", problem.name},
          {"devices", devices},
          {"winners", winners},
          {"default", transfer_json(problem, rules, portability.default_configuration)},
          {"best_single", transfer_json(problem, rules, portability.best_single)}};
}

Json score_json(const std::optional<analysis::SuiteScore>& score) {
  if (!score) {
    return {};
  }
  return {
      {"score", score->value()},
      {"problems", score->problems},
      {"failing", score->failing},
      {"score_without_failing", score->without_failing ? Json(*score->without_failing) : Json()}};
}

Json suite_json(const Run& run, const analysis::SuiteSummary& summary) {
  const std::vector<std::string> labels = class_labels(run.classes());
  Json gains = Json::array();
  for (const auto& [device_class, gain] : summary.gain_by_class) {
    gains.push_back({{"device", labels[device_class]},
                     {"geometric_mean", gain.factor},
                     {"problems", gain.count}});
  }
  return {{"gains", gains},
          {"best_single", score_json(summary.best_single)},
          {"default", score_json(summary.default_configuration)}};
}

Json comparison_json(const analysis::Comparison& comparison) {
  const std::optional<analysis::Slowdown>& slowdown = comparison.slowdown;
  return {{"problem", comparison.problem},
          {"device", comparison.device},
          {"verdict", to_text(comparison.verdict)},
          {"ratio", slowdown ? Json(slowdown->ratio) : Json()},
          {"interval", interval_json(slowdown ? slowdown->interval : std::nullopt)},
          {"threshold", comparison.threshold},
          {"changes", comparison.changes},
          {"finding", finding_of(comparison)}};
}

Json review_json(const std::string& baseline, const orchestrator::Review& review) {
  Json comparisons = Json::array();
  for (const analysis::Comparison& comparison : review.comparisons) {
    comparisons.push_back(comparison_json(comparison));
  }
  return {{"file", baseline},
          {"missing_classes", missing_classes(review)},
          {"comparisons", comparisons}};
}

}  // namespace

std::string night_json(const orchestrator::NightOutcome& outcome) {
  const Run& run = outcome.writer->run();
  const std::vector<analysis::Standing> standings = analysis::standings(run);
  const std::vector<analysis::Portability> portabilities = analysis::portability(run);
  Json document = standings_document(run, standings);
  for (const char* key : {"portability", "baselines", "troubles"}) {
    document[key] = Json::array();
  }
  for (const analysis::Portability& portability : portabilities) {
    document["portability"].push_back(portability_json(run, portability));
  }
  for (const orchestrator::Review& review : outcome.reviews) {
    if (review.baseline) {
      document["baselines"].push_back(review_json(*review.baseline, review));
    }
  }
  for (const auto& [problem, reason] : outcome.troubles) {
    document["troubles"].push_back({{"problem", problem}, {"reason", reason}});
  }
  document["suite"] = suite_json(run, analysis::summarise(standings, portabilities));
  return json_text(document) + '\n';
}

}  // namespace portune::cli
