#include "orchestrator/strategies/strategy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace portune::orchestrator {
namespace {

StrategyType type_named(const std::string& name) {
  const std::vector<StrategyType> types = strategy_types();
  const auto type = std::ranges::find(types, name, &StrategyType::name);
  if (type == types.end()) {
    const std::vector<std::string> names = strategy_names();
    throw InputError(fmt::format("--strategy: '{}' is none of {}{}", name, fmt::join(names, ", "),
                                 suggestion(name, names)));
  }
  return *type;
}

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const StrategyType& type : strategy_types()) {
    names.emplace_back(type.name);
  }
  return names;
}

void check_strategy_name(const std::string& name) { type_named(name); }

bool uses_priors(const std::string& name) { return type_named(name).uses_priors; }

void require_use_of_priors(const std::string& name, std::string_view flag) {
  if (!uses_priors(name)) {
    throw InputError(fmt::format(
        "{}: the strategy '{}' does not learn from other runs; use --strategy auto", flag, name));
  }
}

std::unique_ptr<Strategy> make_strategy(const std::string& name, const SearchContext& context) {
  return type_named(name).make(context);
}

}  // namespace portune::orchestrator
