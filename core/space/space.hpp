// The valid configurations of a problem, counted and indexed without being listed.
#pragma once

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

class Space {
 public:
  /// Throws InputError for a faulty parameter or condition, which the message names.
  explicit Space(SpaceDefinition definition);
  Space(Space&&) noexcept;
  Space& operator=(Space&&) noexcept;
  ~Space();

  [[nodiscard]] std::span<const Parameter> parameters() const;
  /// The number of configurations before the conditions apply.
  [[nodiscard]] std::uint64_t cartesian_size() const;
  /// The number of valid configurations.
  [[nodiscard]] std::uint64_t size() const;

  /// A uniform index gives a uniform configuration. The numbering is the same in every process.
  [[nodiscard]] Values at(PointIndex index) const;
  /// The inverse of `at`; nothing for a configuration that is not in the space.
  [[nodiscard]] std::optional<PointIndex> find(std::span<const Value> configuration) const;

 private:
  struct Index;
  std::unique_ptr<const Index> m_index;
};

}  // namespace portune
