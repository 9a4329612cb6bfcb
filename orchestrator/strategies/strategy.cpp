#include "orchestrator/strategies/strategy.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "core/error.hpp"

namespace portune::orchestrator {
namespace {

struct Entry {
  std::string_view name;
  std::unique_ptr<Strategy> (*make)(const Space&, std::uint64_t);
};

constexpr std::array strategies = {
    // A random order is a fair sample wherever the run stops, and covers the space if it does not.
    Entry{"auto", random_search},
    Entry{"exhaustive", exhaustive_search},
    Entry{"random", random_search},
};

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  names.reserve(strategies.size());
  for (const Entry& entry : strategies) {
    names.emplace_back(entry.name);
  }
  return names;
}

std::unique_ptr<Strategy> make_strategy(const std::string& name, const Space& space,
                                        std::uint64_t seed) {
  for (const Entry& entry : strategies) {
    if (entry.name == name) {
      return entry.make(space, seed);
    }
  }
  const std::vector<std::string> names = strategy_names();
  throw InputError(fmt::format("--strategy: '{}' is none of {}{}", name, fmt::join(names, ", "),
                               suggestion(name, names)));
}

}  // namespace portune::orchestrator
