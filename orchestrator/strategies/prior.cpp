#include "orchestrator/strategies/prior.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "analysis/history.hpp"
#include "analysis/judge.hpp"
#include "core/support/overloaded.hpp"

namespace portune::orchestrator {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Files differ in whether they write 1, 1.0 or true.
std::optional<double> number_in(const Value& value) {
  return std::visit(
      Overloaded{[](const std::string&) { return std::optional<double>(); },
                 [](auto number) { return std::optional(static_cast<double>(number)); }},
      value);
}

struct Match {
  /// In Parameter::values.
  std::size_t position = 0;
  bool exact = true;
};

std::optional<Match> match(const Parameter& parameter, const Value& value) {
  const auto distance = [&](const Value& listed) {
    if (number_in(listed) && number_in(value)) {
      return std::abs(*number_in(listed) - *number_in(value));
    }
    return to_text(listed) == to_text(value) ? 0 : infinity;
  };
  const auto nearest = std::ranges::min_element(parameter.values, {}, distance);
  if (!(distance(*nearest) < infinity)) {
    return parameter.values.size() == 1 ? std::optional(Match{.exact = false}) : std::nullopt;
  }
  return Match{static_cast<std::size_t>(nearest - parameter.values.begin()),
               distance(*nearest) == 0};
}

/// Different kernels share names such as block_size_x, but each has others of its own.
bool is_related(const Space& space, const Run& run, ProblemId problem) {
  const std::vector<std::string> ours = names_of(space.parameters());
  const std::vector<std::string>& theirs = run.problems()[problem].parameters;
  std::size_t shared = 0;
  std::size_t only_ours = 0;
  std::size_t only_theirs = 0;
  for (const Parameter& parameter : space.parameters()) {
    const bool is_shared = std::ranges::count(theirs, parameter.name) > 0;
    shared += is_shared ? 1U : 0U;
    only_ours += !is_shared && parameter.values.size() > 1 ? 1U : 0U;
  }
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    const bool varies = run.results(problem).parameters[i].distinct().size() > 1;
    only_theirs += varies && std::ranges::count(ours, theirs[i]) == 0 ? 1U : 0U;
  }
  return shared > 0 &&
         (only_ours == 0 || only_theirs == 0 || only_ours + only_theirs <= shared / 2);
}

/// Finds the point of the space that a stored result speaks for.
class Matcher {
 public:
  Matcher(const Space& space, const Run& run, ProblemId problem) : m_space(space), m_run(run) {
    const std::vector<std::string>& names = run.problems()[problem].parameters;
    for (const Parameter& parameter : space.parameters()) {
      const auto name = std::ranges::find(names, parameter.name);
      if (name != names.end()) {
        const auto index = static_cast<std::size_t>(name - names.begin());
        Shared shared{m_defaults.size(), &run.results(problem).parameters[index]};
        for (const Value& value : shared.column->distinct()) {
          shared.matches.push_back(match(parameter, value));
        }
        m_shared.push_back(std::move(shared));
      }
      const Value& usual = parameter.default_value.value_or(parameter.values.front());
      m_defaults.push_back(match(parameter, usual).value_or(Match{}).position);
    }
  }

  /// The point, and whether the result has just its values.
  [[nodiscard]] std::optional<std::pair<PointIndex, bool>> find(Row row) const {
    ValuePositions positions = m_defaults;
    bool exact = true;
    for (const Shared& shared : m_shared) {
      const std::optional<Match>& found =
          shared.matches[shared.column->codes()[m_run.index_in_table(row)]];
      if (!found) {
        return std::nullopt;
      }
      positions[shared.parameter] = found->position;
      exact = exact && found->exact;
    }
    const std::optional<PointIndex> point = m_space.find_positions(positions);
    return point ? std::optional(std::pair(*point, exact)) : std::nullopt;
  }

 private:
  struct Shared {
    std::size_t parameter = 0;
    const ValueColumn* column = nullptr;
    /// For each of the column's distinct values.
    std::vector<std::optional<Match>> matches;
  };

  const Space& m_space;
  const Run& m_run;
  std::vector<Shared> m_shared;
  ValuePositions m_defaults;
};

/// One for each row, and infinite where it has none.
std::vector<double> advised_costs(const Run& run, std::span<const Row> rows,
                                  const analysis::Goal& goal) {
  std::vector<double> costs(rows.size(), infinity);
  if (!goal.ranks_like({}) && !goal.has_metered_objective()) {
    const analysis::Goal unlimited = analysis::Goal(goal.objective_text(), {}).with(goal.derived());
    const analysis::Judge judge(run, run.problem(rows.front()), unlimited);
    std::ranges::transform(rows, costs.begin(), [&](Row row) {
      const std::optional<double> score = judge.score(row);
      return score ? goal.cost_of(*score) : infinity;
    });
  }
  if (std::ranges::min(costs) == infinity) {
    std::ranges::transform(rows, costs.begin(), [&](Row row) {
      return run.status(row) == Status::ok ? run.time_ms(row) : infinity;
    });
  }
  return costs;
}

}  // namespace

std::shared_ptr<const Trials> prior_for(const Space& space, const Run& run,
                                        std::span<const Row> rows, const analysis::Goal& goal) {
  if (rows.empty()) {
    return nullptr;
  }
  const ProblemId problem = run.problem(rows.front());
  if (!is_related(space, run, problem)) {
    return nullptr;
  }
  const Matcher matcher(space, run, problem);
  // Whether it is inexact, and its cost: the least such pair speaks for the point.
  std::map<PointIndex, std::pair<bool, double>> voices;
  const std::vector<double> costs = advised_costs(run, rows, goal);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto found = matcher.find(rows[i])) {
      const std::pair voice(!found->second, costs[i]);
      auto& standing = voices.try_emplace(found->first, voice).first->second;
      standing = std::min(standing, voice);
    }
  }
  auto prior = std::make_shared<Trials>(space.size());
  for (const auto& [point, voice] : voices) {
    prior->settle({point, voice.second < infinity ? std::optional(voice.second) : std::nullopt});
  }
  return prior->best() != nullptr ? prior : nullptr;
}

Priors priors_in(const Space& space, const Run& run, const analysis::Goal& goal,
                 const std::function<bool(ProblemId, ClassId)>& is_wanted) {
  Priors priors;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    for (const ClassId device_class : analysis::classes_of(run, problem)) {
      if (is_wanted && !is_wanted(problem, device_class)) {
        continue;
      }
      if (auto prior =
              prior_for(space, run, analysis::current_rows(run, problem, device_class), goal)) {
        priors.push_back(std::move(prior));
      }
    }
  }
  return priors;
}

std::string note_on_unrelated_prior(const Space& space, const std::string& path) {
  return fmt::format(
      "--prior {} is ignored: its parameters are too unlike {}, or none of its valid results fits "
      "their values and conditions",
      path, fmt::join(names_of(space.parameters()), ", "));
}

}  // namespace portune::orchestrator
