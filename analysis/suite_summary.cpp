#include "analysis/suite_summary.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace portune::analysis {
namespace {

MeanGain mean_gain(std::span<const double> factors) {
  double logarithms = 0;
  for (const double factor : factors) {
    logarithms += std::log(factor);
  }
  return {std::exp(logarithms / static_cast<double>(factors.size())), factors.size()};
}

/// 0 if nothing works on some class, or if every class's winner fails on another.
std::optional<double> best_score(const Portability& portability,
                                 std::span<const Standing> standings) {
  if (portability.best_single) {
    return portability.best_single->score;
  }
  const auto fails = [](const std::optional<Transfer>& any) { return any && any->score == 0; };
  return std::ranges::any_of(standings, is_broken) ||
                 std::ranges::all_of(portability.winners, fails)
             ? std::optional(0.0)
             : std::nullopt;
}

std::optional<SuiteScore> suite_score(std::span<const std::optional<double>> scores) {
  SuiteScore suite;
  double inverses = 0;
  for (const std::optional<double>& score : scores) {
    suite.problems += score ? 1 : 0;
    suite.failing += score == 0 ? 1 : 0;
    inverses += score > 0 ? 1 / *score : 0;
  }
  if (suite.problems > suite.failing) {
    suite.without_failing = static_cast<double>(suite.problems - suite.failing) / inverses;
  }
  return suite.problems > 0 ? std::optional(suite) : std::nullopt;
}

void add_gains(SuiteSummary& summary, std::span<const Standing> standings) {
  std::vector<double> all;
  std::map<ClassId, std::vector<double>> by_class;
  for (const Standing& standing : standings) {
    if (standing.gain && standing.gain->factor > 0) {
      all.push_back(standing.gain->factor);
      by_class[standing.device_class].push_back(standing.gain->factor);
    }
  }
  if (!all.empty()) {
    summary.gain = mean_gain(all);
  }
  for (const auto& [device_class, factors] : by_class) {
    summary.gain_by_class.emplace(device_class, mean_gain(factors));
  }
}

}  // namespace

bool compares_speeds(std::span<const Standing> standings) {
  return standings.size() > 1 && standings.front().goal.is_plain();
}

bool has_portability(std::span<const Standing> standings) {
  return compares_speeds(standings) &&
         std::ranges::any_of(standings, [](const Standing& any) { return tried(any) > 1; });
}

SuiteSummary summarise(std::span<const Standing> standings,
                       std::span<const Portability> portabilities) {
  std::map<ProblemId, std::vector<Standing>> by_problem;
  for (const Standing& standing : standings) {
    by_problem[standing.problem].push_back(standing);
  }
  std::vector<std::optional<double>> bests;
  std::vector<std::optional<double>> defaults;
  for (const Portability& portability : portabilities) {
    if (const std::vector<Standing>& own = by_problem[portability.problem]; has_portability(own)) {
      bests.push_back(best_score(portability, own));
      defaults.push_back(portability.default_configuration.value_or(Transfer()).score);
    }
  }
  SuiteSummary summary{.best_single = suite_score(bests),
                       .default_configuration = suite_score(defaults)};
  add_gains(summary, standings);
  return summary;
}

}  // namespace portune::analysis
