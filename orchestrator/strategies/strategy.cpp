#include "orchestrator/strategies/strategy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/error.hpp"

namespace portune::orchestrator {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Strategy> (*make)(const SearchContext&);
  bool uses_priors = false;
};

constexpr std::array strategies = {
    Entry{.name = "auto", .make = auto_search, .uses_priors = true},
    Entry{"exhaustive", exhaustive_search},
    Entry{"random", random_search},
    Entry{"annealing", annealing_search},
    Entry{"genetic", genetic_search},
    Entry{"firefly", firefly_search},
    Entry{"bayes-gp", bayes_gp_search},
    Entry{"bayes-forest", bayes_forest_search},
    Entry{"bayes-extra-trees", bayes_extra_trees_search},
    Entry{"bayes-boosted", bayes_boosted_search},
    Entry{"two-stage", two_stage_search},
    Entry{"starchart", starchart_search},
};

const Entry& entry_named(const std::string& name) {
  const auto* const entry = std::ranges::find(strategies, name, &Entry::name);
  if (entry == strategies.end()) {
    const std::vector<std::string> names = strategy_names();
    throw InputError(fmt::format("--strategy: '{}' is none of {}{}", name, fmt::join(names, ", "),
                                 suggestion(name, names)));
  }
  return *entry;
}

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  names.reserve(strategies.size());
  for (const Entry& entry : strategies) {
    names.emplace_back(entry.name);
  }
  return names;
}

void check_strategy_name(const std::string& name) { entry_named(name); }

bool uses_priors(const std::string& name) { return entry_named(name).uses_priors; }

void require_use_of_priors(const std::string& name, std::string_view flag) {
  if (!uses_priors(name)) {
    throw InputError(fmt::format(
        "{}: the strategy '{}' does not learn from other runs; use --strategy auto", flag, name));
  }
}

std::unique_ptr<Strategy> make_strategy(const std::string& name, const SearchContext& context) {
  return entry_named(name).make(context);
}

}  // namespace portune::orchestrator
