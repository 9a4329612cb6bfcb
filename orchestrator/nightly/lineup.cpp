#include "orchestrator/nightly/lineup.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/heats.hpp"
#include "analysis/history.hpp"
#include "analysis/portability.hpp"

namespace portune::orchestrator {

std::optional<Values> last_winner(const TuningPlan& plan, const Run& baseline,
                                  const DeviceRecord& device) {
  const std::optional<analysis::Standing> standing =
      analysis::standing_before(baseline, plan.problem.name, device);
  if (!standing || !standing->winner) {
    return std::nullopt;
  }
  const std::optional<Values> winner = analysis::carried_over(
      baseline, standing->winner->row, plan.problem.parameters, plan.search.default_configuration);
  return winner && plan.space.find(*winner) ? winner : std::nullopt;
}

std::vector<Values> lineup_of(const Run& run, ProblemId problem,
                              std::span<const Values> last_winners) {
  const analysis::Portability portability = analysis::portability(run, problem);
  std::set<Values> lineup;
  for (const std::optional<analysis::Transfer>& winner : portability.winners) {
    if (winner) {
      lineup.insert(winner->configuration);
    }
  }
  if (lineup.empty()) {
    return {};
  }
  const SessionRecord& latest = analysis::latest_session(run, problem);
  lineup.insert(latest.default_configuration);
  lineup.insert(last_winners.begin(), last_winners.end());
  if (portability.best_single) {
    lineup.insert(portability.best_single->configuration);
  }
  for (const Row row : run.results(problem).row) {
    if (analysis::is_heat(run, row) && !std::ranges::binary_search(latest.excluded_rows, row)) {
      lineup.insert(run.configuration(row));
    }
  }
  return {lineup.begin(), lineup.end()};
}

HeatTally tally(const Run& run, ProblemId problem, ClassId device_class,
                std::span<const Values> lineup) {
  std::map<Values, Row> current;
  for (const Row row : analysis::current_rows(run, problem, device_class)) {
    current.emplace(run.configuration(row), row);
  }
  constexpr std::size_t many = std::numeric_limits<std::size_t>::max();
  HeatTally tally{.heats = many, .rechecks = many};
  for (const Values& configuration : lineup) {
    const auto result = current.find(configuration);
    const bool is_tried = result != current.end();
    if (is_tried && run.status(result->second) != Status::ok) {
      continue;
    }
    const std::vector<Row> rows =
        is_tried ? analysis::heats_like(run, result->second) : std::vector<Row>();
    const auto rechecks = static_cast<std::size_t>(
        std::ranges::count_if(rows, [&](Row row) { return analysis::is_recheck(run, row); }));
    tally.runners.push_back(configuration);
    tally.heats = std::min(tally.heats, rows.size() - rechecks);
    tally.rechecks = std::min(tally.rechecks, rechecks);
    tally.is_current = tally.is_current && is_tried && analysis::is_heat(run, result->second);
  }
  return tally;
}

bool looks_slow(const analysis::Comparison& comparison) {
  const std::optional<analysis::Slowdown>& slowdown = comparison.slowdown;
  return slowdown && slowdown->interval && slowdown->ratio > 1 + comparison.threshold;
}

std::vector<std::string> recheck_order(std::span<const analysis::Comparison> comparisons) {
  std::multimap<std::pair<bool, double>, std::string, std::greater<>> worst_first;
  for (const analysis::Comparison& comparison : comparisons) {
    if (looks_slow(comparison)) {
      const bool is_suspect = comparison.verdict == analysis::Verdict::suspect;
      worst_first.emplace(std::pair(is_suspect, comparison.slowdown->ratio), comparison.problem);
    }
  }
  std::vector<std::string> problems;
  for (const auto& [rank, problem] : worst_first) {
    if (std::ranges::count(problems, problem) == 0) {
      problems.push_back(problem);
    }
  }
  return problems;
}

}  // namespace portune::orchestrator
