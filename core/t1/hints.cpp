#include "core/t1/hints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/foreign_strategies.hpp"
#include "core/metrics/definitions.hpp"
#include "core/t1/formula.hpp"

namespace portune::t1 {
namespace {

enum class BudgetType : std::uint8_t { duration, count, fraction };

std::optional<std::string> read_strategy(const Node& search, Notes& notes) {
  search.reject_misspelt_keys({"Name", "Attributes"});
  const Node name = search.at("Name");
  std::vector<std::string> known;
  for (const ForeignStrategy& strategy : foreign_strategies) {
    if (name.text() == strategy.theirs) {
      return std::string(strategy.ours);
    }
    known.emplace_back(strategy.theirs);
  }
  notes.push_back(name.place().locate(fmt::format("portune has no search '{}', so it is ignored{}",
                                                  name.text(), suggestion(name.text(), known))));
  return std::nullopt;
}

/// The search ends at the first limit that it meets.
template <class T>
void tighten(std::optional<T>& limit, T value) {
  limit = std::min(limit.value_or(value), value);
}

void read_budget(const Node& entry, SearchHints& hints) {
  entry.reject_misspelt_keys({"Type", "BudgetValue"});
  const auto type =
      entry.at("Type").choice<BudgetType>({{"TuningDuration", BudgetType::duration},
                                           {"ConfigurationCount", BudgetType::count},
                                           {"ConfigurationFraction", BudgetType::fraction}});
  const Formula formula(entry.at("BudgetValue"), {});
  const auto value = static_cast<double>(formula.number());
  if (!std::isfinite(value) || value <= 0) {
    formula.place().fail("a budget must be above 0");
  }
  switch (type) {
    case BudgetType::duration:
      tighten(hints.time_limit_s, value);
      break;
    case BudgetType::count:
      tighten(hints.budget, static_cast<std::uint64_t>(formula.integer()));
      break;
    case BudgetType::fraction:
      if (value > 1) {
        formula.place().fail("a fraction cannot be above 1");
      }
      tighten(hints.budget_fraction, value);
      break;
  }
}

void read_metric(const Node& entry, std::vector<MetricDefinition>& metrics) {
  entry.reject_misspelt_keys({"Name", "Expression"});
  const Node name = entry.at("Name");
  const Node expression = entry.at("Expression");
  if (const std::optional<std::string> objection = objection_to_metric_name(name.text())) {
    name.fail(*objection);
  }
  if (std::ranges::count(metrics, name.text(), &MetricDefinition::name) > 0) {
    name.fail("another metric has that name");
  }
  metrics.push_back(
      {name.text(), expression.is_number() ? expression.json_text() : expression.text()});
  if (metrics.back().expression.empty()) {
    expression.fail("it is empty");
  }
}

void read_goal(const Node& root, SearchHints& hints) {
  for (const Node& entry : root.items_of("Metrics")) {
    read_metric(entry, hints.metrics);
  }
  if (const std::optional<Node> objective = root.find("Objective")) {
    hints.objective = objective->text();
  }
  if (const std::optional<Node> limits = root.find("Limits")) {
    for (const Node& limit : limits->items_or_self()) {
      hints.limits.push_back(limit.text());
    }
  }
}

}  // namespace

SearchHints read_hints(const Node& root, Notes& notes) {
  SearchHints hints;
  if (const std::optional<Node> search = root.find("Search")) {
    hints.strategy = read_strategy(*search, notes);
  }
  if (const std::optional<Node> budget = root.find("Budget")) {
    for (const Node& entry : budget->items_or_self()) {
      read_budget(entry, hints);
    }
  }
  read_goal(root, hints);
  return hints;
}

}  // namespace portune::t1
