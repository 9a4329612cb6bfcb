#include "orchestrator/strategies/prior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "analysis/history.hpp"
#include "core/overloaded.hpp"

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
    return std::nullopt;
  }
  return Match{static_cast<std::size_t>(nearest - parameter.values.begin()),
               distance(*nearest) == 0};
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
    m_related = 2 * m_shared.size() >= std::max(names.size(), space.parameters().size());
  }

  [[nodiscard]] bool is_related() const { return m_related; }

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
  bool m_related = false;
};

}  // namespace

std::shared_ptr<const Trials> prior_for(const Space& space, const Run& run,
                                        std::span<const Row> rows) {
  if (rows.empty()) {
    return nullptr;
  }
  const Matcher matcher(space, run, run.problem(rows.front()));
  if (!matcher.is_related()) {
    return nullptr;
  }
  // Whether it is inexact, and its time: the least such pair speaks for the point.
  std::map<PointIndex, std::pair<bool, double>> voices;
  for (const Row row : rows) {
    if (const auto found = matcher.find(row)) {
      const std::pair voice(!found->second,
                            run.status(row) == Status::ok ? run.time_ms(row) : infinity);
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

Priors priors_in(const Space& space, const Run& run) {
  Priors priors;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    for (const ClassId device_class : analysis::classes_of(run, problem)) {
      if (auto prior = prior_for(space, run, analysis::current_rows(run, problem, device_class))) {
        priors.push_back(std::move(prior));
      }
    }
  }
  return priors;
}

}  // namespace portune::orchestrator
