// How many work-groups a configuration launches, and how large they are.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/t1/formula.hpp"
#include "portune/workload.hpp"

namespace portune::t1 {

/// Both dialects come to the same form: groups = ceil(total / product of divisors).
struct Axis {
  Formula group_size;
  Formula total;
  std::vector<Formula> divisors;
};

class Geometry {
 public:
  Geometry(const Node& specification, Language language, const Scope& scope, Notes& notes);

  /// A size below 1 is returned as it is, for the launch to refuse.
  [[nodiscard]] Extent groups(std::span<const Value> configuration) const;
  [[nodiscard]] Extent group_size(std::span<const Value> configuration) const;

  /// The positions of the parameters on which each of those depends.
  [[nodiscard]] std::set<std::size_t> parameters_of_groups() const;
  [[nodiscard]] std::set<std::size_t> parameters_of_group_size() const;

  [[nodiscard]] std::string meaning() const;

 private:
  /// X, Y and Z.
  std::vector<Axis> m_axes;
};

/// Lets expressions read `ProblemSize`, unless it is absent or varies with the configuration.
void add_problem_size(const Node& specification, Scope& scope);

}  // namespace portune::t1
