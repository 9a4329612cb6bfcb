// The valid configurations of a problem, counted and indexed without being listed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/problem.hpp"
#include "core/value.hpp"

namespace portune {

/// A valid configuration's number, from 0 to Space::size() - 1.
using PointIndex = std::uint64_t;

/// For each parameter, the position of its value in Parameter::values.
using ValuePositions = std::vector<std::size_t>;

/// docs/expressions.md gives the rules and the limits. Copies share their index.
class Space {
 public:
  /// Throws InputError for a faulty parameter or condition, which the message names, and for a
  /// space that is past the limits.
  explicit Space(SpaceDefinition definition);
  /// Exactly the listed configurations, as of a recorded table. They hold only the parameters'
  /// values, and may repeat.
  Space(std::vector<Parameter> parameters, std::span<const Values> configurations);

  /// That of listed configurations has only parameters.
  [[nodiscard]] const SpaceDefinition& definition() const;
  [[nodiscard]] std::span<const Parameter> parameters() const;
  /// The number of configurations before the conditions apply. Throws InputError if it does not
  /// fit, which does not keep the space from being searched.
  [[nodiscard]] std::uint64_t cartesian_size() const;
  /// The number of valid configurations.
  [[nodiscard]] std::uint64_t size() const;

  /// A uniform index gives a uniform configuration. The numbering is the same in every process.
  /// Throws std::out_of_range unless `index < size()`.
  [[nodiscard]] Values at(PointIndex index) const;
  /// The inverse of `at`; nothing for a configuration that is not in the space. The value of an
  /// inactive parameter makes no difference.
  [[nodiscard]] std::optional<PointIndex> find(std::span<const Value> configuration) const;

  /// The same two mappings, for searches that step from a value to its neighbours.
  [[nodiscard]] ValuePositions positions_at(PointIndex index) const;
  [[nodiscard]] std::optional<PointIndex> find_positions(
      std::span<const std::size_t> positions) const;

 private:
  struct Index;
  std::shared_ptr<const Index> m_index;
};

}  // namespace portune
