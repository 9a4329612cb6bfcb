#include "suites/synthetic/recipe.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "suites/common/sizes.hpp"

namespace portune::suites {
namespace {

/// In the order of Pattern.
constexpr std::array<std::string_view, 6> pattern_names{"column", "star",   "box",
                                                        "tile",   "stride", "gather"};

struct Trait {
  char letter;
  std::int64_t Recipe::*value;
  std::int64_t least;
  std::int64_t most;
};

/// In the order in which a name gives them.
constexpr std::array traits{
    // The widest tile of the largest radius still fits 48 KiB of local memory.
    Trait{'r', &Recipe::radius, 1, 8},           Trait{'a', &Recipe::arrays, 1, 16},
    Trait{'m', &Recipe::multiply_adds, 0, 1024}, Trait{'q', &Recipe::roots, 0, 16},
    Trait{'b', &Recipe::paths, 1, most_paths},
};

/// Takes the trait from the front of `rest`, if it stands there.
void read_trait(const Trait& trait, std::string_view& rest, Recipe& recipe) {
  const std::string mark{'-', trait.letter};
  if (!rest.starts_with(mark)) {
    return;
  }
  rest.remove_prefix(mark.size());
  std::int64_t& value = recipe.*trait.value;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  require(error == std::errc() && trait.least <= value && value <= trait.most,
          mark + " needs a number from " + std::to_string(trait.least) + " to " +
              std::to_string(trait.most));
  rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
}

}  // namespace

std::vector<Tap> Recipe::taps() const {
  const bool is_square = pattern == Pattern::box || pattern == Pattern::tile;
  std::vector<Tap> all;
  for (std::int64_t row = -radius; row <= radius; ++row) {
    const std::int64_t reach = is_square || (pattern == Pattern::star && row == 0) ? radius : 0;
    for (std::int64_t column = -reach; column <= reach; ++column) {
      all.push_back({row, column});
    }
  }
  // None is even twice another, so each of them matters.
  std::int64_t weight = std::ssize(all);
  for (Tap& tap : all) {
    tap.weight = weight++;
  }
  return all;
}

std::int64_t Recipe::operations() const {
  // Path p has p more multiply-adds in each chain.
  const std::int64_t in_chains = 2 * multiply_adds + chains * (paths - 1);
  return 2 * (std::ssize(taps()) + arrays) + (in_chains > 0 ? in_chains + 2 * chains : 0) +
         4 * roots + 3;
}

std::int64_t Recipe::bytes() const { return 4 * (2 + arrays + (has_choices() ? 1 : 0)); }

Recipe read_recipe(std::string_view name) {
  const std::string_view pattern = name.substr(0, name.find('-'));
  const auto* const known = std::ranges::find(pattern_names, pattern);
  require(known != pattern_names.end(),
          "there is no pattern '" + std::string(pattern) +
              "'; the patterns are column, star, box, tile, stride and gather");
  Recipe recipe{.pattern = static_cast<Pattern>(known - pattern_names.begin())};
  std::string_view rest = name.substr(pattern.size());
  for (const Trait& trait : traits) {
    read_trait(trait, rest, recipe);
  }
  require(rest.empty(), "cannot read '" + std::string(rest) +
                            "'; a name is PATTERN[-rN][-aN][-mN][-qN][-bN], in that order");
  require(recipe.multiply_adds % chains == 0, "-m needs a multiple of " + std::to_string(chains));
  return recipe;
}

}  // namespace portune::suites
