// Parameters that have an effect only under a condition. docs/expressions.md gives the rules.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/problem.hpp"
#include "core/value.hpp"

namespace portune {

/// The entry of a list of conditions that says so: "tile is active when use_local".
[[nodiscard]] std::string active_when(std::string_view parameter, std::string_view test);

/// Turns such entries into activities, and leaves only Python text among the conditions: some hold
/// each inactive parameter at rest, and the others no longer depend on it. Throws InputError for a
/// faulty entry and for a cycle.
void resolve_activities(SpaceDefinition& space);

/// The condition that the parameter has its resting value only while it is inactive.
[[nodiscard]] std::string only_at_rest(const ActivityRule& activity);

/// Tells which parameters of a configuration are inactive.
class ActivityTests {
 public:
  struct Test {
    /// A position in SpaceDefinition::parameters.
    std::size_t parameter = 0;
    Expression expression;
    Value resting;
  };

  explicit ActivityTests(const SpaceDefinition& space);

  [[nodiscard]] bool empty() const { return m_tests.empty(); }
  /// The positions of the inactive parameters.
  [[nodiscard]] std::vector<std::size_t> inactive_in(std::span<const Value> configuration) const;
  [[nodiscard]] std::vector<std::string> inactive_names(std::span<const Value> configuration) const;
  /// `name=value` for each of the others, apart by spaces.
  [[nodiscard]] std::string active_assignments(std::span<const Value> configuration) const;
  /// With each inactive parameter at its resting value.
  [[nodiscard]] Values at_rest(Values configuration) const;

 private:
  std::vector<std::string> m_names;
  std::vector<Test> m_tests;
};

// For a single configuration.
[[nodiscard]] std::vector<std::string> inactive_names(const SpaceDefinition& space,
                                                      std::span<const Value> configuration);
[[nodiscard]] std::string active_assignments(const SpaceDefinition& space,
                                             std::span<const Value> configuration);

}  // namespace portune
