// The groups of a pipeline's parameters that can be searched one after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/space/space.hpp"

namespace portune {

/// All positions are those in the whole space.
struct ParameterGroup {
  /// The parameters that only this group has.
  std::set<std::size_t> own;
  /// Those and the ones that all groups share, ascending.
  std::vector<std::size_t> parameters;
  /// The valid configurations of these.
  Space space;
  /// The launches that its own parameters shape.
  std::set<std::size_t> stages;
  /// Other launches, whose amount of work they set.
  std::set<std::size_t> dependants;
  /// Whether another group's parameters can change the time of any of those launches.
  bool is_coupled = false;

  /// The point of `space` that a whole configuration holds, if that is valid.
  [[nodiscard]] std::optional<PointIndex> part_of(const ValuePositions& whole) const;
  /// The names of its own parameters.
  [[nodiscard]] std::vector<std::string> names(const Space& whole) const;
  /// How many of its best are tried again once later groups are tuned, where that could matter.
  [[nodiscard]] std::uint64_t second_chances() const;
};

/// In the order of their launches. Empty unless there are at least two.
[[nodiscard]] std::vector<ParameterGroup> independent_groups(const Space& space);

/// The most configurations that an exhaustive search of each group tries, if none fails.
[[nodiscard]] std::uint64_t separate_size(const Space& space,
                                          std::span<const ParameterGroup> groups);

}  // namespace portune
