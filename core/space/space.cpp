#include "core/space/space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <utility>

#include "core/error.hpp"
#include "core/expression/lexer.hpp"
#include "core/space/activity.hpp"
#include "core/space/indexer.hpp"

namespace portune {
namespace {

using space::Clause;
using space::Diagram;
using space::Domain;
using space::Rank;
using space::Verdict;

/// The search recurses over the parameters.
constexpr std::size_t max_parameters = 256;

std::vector<Domain> domains_of(std::span<const Parameter> parameters) {
  if (parameters.size() > max_parameters) {
    throw InputError(
        fmt::format("{} parameters exceed the limit of {}", parameters.size(), max_parameters));
  }
  return {parameters.begin(), parameters.end()};
}

/// Conditions and kernels refer to the parameters by name.
void check_names(std::span<const Parameter> parameters) {
  std::set<std::string_view> names;
  for (const Parameter& parameter : parameters) {
    if (!expression::is_identifier(parameter.name)) {
      throw InputError(fmt::format(
          "parameter '{}' needs a name of letters, digits and underscores, with no digit first",
          parameter.name));
    }
    if (!names.insert(parameter.name).second) {
      throw InputError(fmt::format("parameter '{}' is declared twice", parameter.name));
    }
  }
}

std::vector<Clause> clauses_of(const SpaceDefinition& definition) {
  check_names(definition.parameters);
  const Scope scope{.variables = names_of(definition.parameters),
                    .constants = definition.constants};
  std::vector<Clause> clauses;
  try {
    for (const std::string& condition : definition.conditions) {
      std::ranges::move(Clause::split(Expression(condition, scope)), std::back_inserter(clauses));
    }
  } catch (const ExpressionError& error) {
    throw ExpressionError(fmt::format("condition {}", error.what()));
  }
  return clauses;
}

/// Removes the values that fail a clause on one variable. True if that uses the clause up.
bool filter_domain(const Clause& clause, std::span<Domain> domains, space::Box& box) {
  const std::vector<std::size_t> variables = clause.free_variables(domains);
  if (variables.size() != 1) {
    return false;
  }
  const std::size_t variable = variables.front();
  std::vector<Rank> kept;
  bool faulty = false;
  for (Rank rank = 0; rank < domains[variable].size(); ++rank) {
    box.narrow(variable, {rank, rank + 1});
    const Verdict verdict = faulty ? Verdict::faulty : clause.judge(box);
    faulty = verdict == Verdict::faulty;
    if (verdict != Verdict::fails) {
      kept.push_back(rank);
    }
  }
  if (!kept.empty()) {
    domains[variable].keep_only(kept);
  }
  box.widen(variable);
  return !kept.empty() && !faulty;
}

Diagram index(std::span<Domain> domains, std::vector<Clause> clauses) {
  using space::Budget;
  try {
    Budget budget;
    space::Box box(domains, budget);
    std::erase_if(clauses,
                  [&](const Clause& clause) { return filter_domain(clause, domains, box); });
    // A cheap clause that fails spares the dear ones.
    std::ranges::stable_sort(clauses, {}, [](const Clause& clause) { return clause.tree().size; });
    return build_diagram(domains, clauses, arrange(box, clauses, budget), budget);
  } catch (const space::BudgetExceeded&) {
    throw InputError(fmt::format(
        "the conditions tie too many values together to be counted within the limits of {} million "
        "steps and {} MB; give fewer values to the parameters that share conditions",
        Budget::max_steps / 1'000'000, Budget::max_bytes / 1'000'000));
  }
}

}  // namespace

struct Space::Index {
  explicit Index(SpaceDefinition source)
      : definition(std::move(source)),
        domains(domains_of(definition.parameters)),
        diagram(index(domains, clauses_of(definition))) {}

  Index(std::vector<Parameter> parameters, std::span<const Values> configurations)
      : definition{std::move(parameters)}, domains(domains_of(definition.parameters)) {
    std::vector<std::vector<Rank>> assignments;
    assignments.reserve(configurations.size());
    for (const Values& values : configurations) {
      assignments.push_back(
          ranks_of([&](std::size_t i) -> const Value& { return values.at(i); }).value());
    }
    diagram = Diagram::listing(std::move(assignments));
  }

  /// `value_of` gives each parameter's value by the parameter's number.
  template <class ValueOf>
  [[nodiscard]] std::optional<PointIndex> find(ValueOf value_of) const {
    const std::optional<std::vector<Rank>> ranks =
        activity.empty() ? ranks_of(value_of) : ranks_at_rest(value_of);
    return ranks ? diagram.find(*ranks) : std::nullopt;
  }

  template <class ValueOf>
  [[nodiscard]] std::optional<std::vector<Rank>> ranks_at_rest(ValueOf value_of) const {
    Values values(domains.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = value_of(i);
    }
    values = activity.at_rest(std::move(values));
    return ranks_of([&](std::size_t i) -> const Value& { return values[i]; });
  }

  template <class ValueOf>
  [[nodiscard]] std::optional<std::vector<Rank>> ranks_of(ValueOf value_of) const {
    std::vector<Rank> ranks(domains.size());
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const std::optional<Rank> rank = domains[i].find(value_of(i));
      if (!rank) {
        return std::nullopt;
      }
      ranks[i] = *rank;
    }
    return ranks;
  }

  SpaceDefinition definition;
  std::vector<Domain> domains;
  Diagram diagram;
  ActivityTests activity{definition};
};

Space::Space(SpaceDefinition definition)
    : m_index(std::make_shared<const Index>(std::move(definition))) {
  if (size() == space::too_many) {
    throw InputError("the space has too many valid configurations to number in 64 bits");
  }
}

Space::Space(std::vector<Parameter> parameters, std::span<const Values> configurations)
    : m_index(std::make_shared<const Index>(std::move(parameters), configurations)) {}

const SpaceDefinition& Space::definition() const { return m_index->definition; }

std::span<const Parameter> Space::parameters() const { return m_index->definition.parameters; }

std::uint64_t Space::cartesian_size() const {
  space::Count product = 1;
  for (const Parameter& parameter : parameters()) {
    product = space::saturating_product(product, parameter.values.size());
  }
  if (product == space::too_many) {
    throw InputError("the parameters have too many combinations to count in 64 bits");
  }
  return product;
}

std::uint64_t Space::size() const { return m_index->diagram.size(); }

ValuePositions Space::positions_at(PointIndex index) const {
  if (index >= size()) {
    throw std::out_of_range(fmt::format("no configuration {} in a space of {}", index, size()));
  }
  const std::vector<Rank> ranks = m_index->diagram.at(index);
  ValuePositions positions(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    positions[i] = m_index->domains[i].position(ranks[i]);
  }
  return positions;
}

Values Space::at(PointIndex index) const {
  const ValuePositions positions = positions_at(index);
  Values values(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    values[i] = parameters()[i].values[positions[i]];
  }
  return values;
}

std::optional<PointIndex> Space::find(std::span<const Value> configuration) const {
  if (configuration.size() != parameters().size()) {
    return std::nullopt;
  }
  return m_index->find([&](std::size_t i) -> const Value& { return configuration[i]; });
}

std::optional<PointIndex> Space::find_positions(std::span<const std::size_t> positions) const {
  const auto exists = [](std::size_t position, const Parameter& parameter) {
    return position < parameter.values.size();
  };
  if (!std::equal(positions.begin(), positions.end(), parameters().begin(), parameters().end(),
                  exists)) {
    return std::nullopt;
  }
  return m_index->find(
      [&](std::size_t i) -> const Value& { return parameters()[i].values[positions[i]]; });
}

}  // namespace portune
