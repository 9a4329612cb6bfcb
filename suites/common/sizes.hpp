// A workload's sizes: their presets and their limits.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <portune/workload.hpp>
#include <string>

namespace portune::suites {

/// The most that a size, or a count of elements, may be. It leaves a kernel's `int` room for an
/// index somewhat past the end.
inline constexpr std::int64_t most_elements = std::int64_t{1} << 30;

struct Presets {
  std::int64_t tiny = 0;
  /// The default.
  std::int64_t small = 0;
  std::int64_t large = 0;
};

struct SizeRule {
  const char* name;
  std::int64_t& target;
  Presets presets;
  /// As in Size.
  bool follows_first = false;
  std::int64_t least = 1;
  std::int64_t most = most_elements;
};

/// Declares the sizes, and sets each target to its value after `--size`.
void read_sizes(Setup& setup, std::initializer_list<SizeRule> rules);

/// Refuses the sizes or the inputs unless `condition` holds.
void require(bool condition, const std::string& complaint);
/// Refuses positive factors whose product is over `most_elements`. `what` is as "rows x columns".
void require_indexable(const std::string& what, std::initializer_list<std::int64_t> factors);

[[nodiscard]] constexpr std::int64_t rounded_up(std::int64_t count, std::int64_t multiple) {
  return groups_for(count, multiple) * multiple;
}

}  // namespace portune::suites
