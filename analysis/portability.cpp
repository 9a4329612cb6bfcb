#include "analysis/portability.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "analysis/heats.hpp"
#include "analysis/history.hpp"
#include "analysis/standings.hpp"
#include "analysis/versions.hpp"

namespace portune::analysis {
namespace {

using Efficiencies = std::vector<std::optional<Efficiency>>;

Efficiency efficiency_of(const Run& run, Row current, const Standing& standing) {
  if (run.status(current) != Status::ok || !standing.winner) {
    return {current, 0};
  }
  const Row row = is_heat(run, current) ? median_heat(run, current).value() : current;
  const double best_ms = standing.winner->time_ms;
  return {row, run.time_ms(row) > best_ms ? best_ms / run.time_ms(row) : 1};
}

std::optional<double> score_of(const Efficiencies& efficiencies) {
  if (std::ranges::any_of(efficiencies, [](const auto& any) { return any && any->value == 0; })) {
    return 0;
  }
  double inverses = 0;
  for (const std::optional<Efficiency>& efficiency : efficiencies) {
    if (!efficiency) {
      return std::nullopt;
    }
    inverses += 1 / efficiency->value;
  }
  return static_cast<double>(efficiencies.size()) / inverses;
}

/// Every configuration of a problem on every class.
class Table {
 public:
  Table(const Run& run, std::span<const Standing> standings) : m_run(run) {
    for (std::size_t column = 0; column < standings.size(); ++column) {
      const Standing& standing = standings[column];
      for (const History& history :
           allowed_histories(run, standing.problem, standing.device_class)) {
        m_rows.try_emplace(run.configuration(history.current), standings.size())
            .first->second[column] = efficiency_of(run, history.current, standing);
      }
    }
  }

  [[nodiscard]] std::optional<Transfer> find(const Values& configuration) const {
    const auto found = m_rows.find(configuration);
    if (found == m_rows.end()) {
      return std::nullopt;
    }
    return Transfer{configuration, found->second, score_of(found->second)};
  }

  /// A time from the search is partly luck, so those who ran in heats everywhere go first.
  [[nodiscard]] std::optional<Transfer> best() const {
    const auto ran_in_heats = [&](const auto& cell) { return cell && is_heat(m_run, cell->row); };
    std::pair<bool, double> highest{false, 0};
    const Values* leader = nullptr;
    for (const auto& [configuration, efficiencies] : m_rows) {
      const std::pair merit{std::ranges::all_of(efficiencies, ran_in_heats),
                            score_of(efficiencies).value_or(0)};
      if (merit.second > 0 && merit > highest) {
        highest = merit;
        leader = &configuration;
      }
    }
    return leader != nullptr ? find(*leader) : std::nullopt;
  }

 private:
  const Run& m_run;
  std::map<Values, Efficiencies> m_rows;
};

}  // namespace

std::vector<Portability> portability(const Run& run) {
  std::vector<Portability> all;
  for (const ProblemId current : current_versions(run)) {
    all.push_back(portability(run, current));
  }
  return all;
}

Portability portability(const Run& run, ProblemId problem) {
  const std::vector<Standing> by_class = standings(run, problem, Goal());
  const Table table(run, by_class);
  Portability result{
      .problem = problem,
      .default_configuration = table.find(latest_session(run, problem).default_configuration),
      .best_single = table.best()};
  for (const Standing& standing : by_class) {
    result.classes.push_back(standing.device_class);
    result.winners.push_back(standing.winner ? table.find(run.configuration(standing.winner->row))
                                             : std::nullopt);
  }
  return result;
}

}  // namespace portune::analysis
