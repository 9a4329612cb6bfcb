#include "core/t1/hints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/t1/formula.hpp"

namespace portune::t1 {
namespace {

enum class BudgetType : std::uint8_t { duration, count, fraction };

std::optional<std::string> read_strategy(const Node& search, Notes& notes) {
  search.reject_misspelt_keys({"Name", "Attributes"});
  const Node name = search.at("Name");
  const std::array<std::string, 2> random = {"Random", "random_sample"};
  const std::array<std::string, 2> exhaustive = {"Deterministic", "brute_force"};
  if (std::ranges::count(random, name.text()) > 0) {
    return "random";
  }
  if (std::ranges::count(exhaustive, name.text()) > 0) {
    return "exhaustive";
  }
  notes.push_back(name.place().locate(
      fmt::format("portune has no search '{}', so it is ignored{}{}", name.text(),
                  suggestion(name.text(), random), suggestion(name.text(), exhaustive))));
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
  return hints;
}

}  // namespace portune::t1
