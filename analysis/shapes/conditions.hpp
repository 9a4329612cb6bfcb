// A problem's conditions, for sizes that are given only when they are checked.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/problem.hpp"

namespace portune::analysis::shapes {

class Conditions {
 public:
  /// Throws InputError if one cannot be parsed.
  Conditions(const SpaceDefinition& space, std::span<const std::string> size_names);

  /// One that cannot be evaluated, as for a division by zero, does not hold.
  [[nodiscard]] bool hold(std::span<const Value> configuration,
                          std::span<const std::int64_t> shape) const;

 private:
  std::vector<Expression> m_expressions;
};

[[nodiscard]] bool uses_sizes(const std::string& condition, const SpaceDefinition& space,
                              std::span<const std::string> size_names);

}  // namespace portune::analysis::shapes
