// Spaces written in a line.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/space/space.hpp"

namespace portune::orchestrator {

/// Each of `lists` is an expression for a parameter's values. They are named a, b, c and so on.
inline Space space_of(const std::vector<std::string>& lists,
                      std::vector<std::string> conditions = {}) {
  SpaceDefinition definition{.conditions = std::move(conditions)};
  for (const std::string& list : lists) {
    const auto letter = static_cast<char>('a' + definition.parameters.size());
    definition.parameters.push_back({{letter}, Expression(list, {}).evaluate_list()});
  }
  return Space(std::move(definition));
}

inline PointIndex point_of(const Space& space, const Values& configuration) {
  return space.find(configuration).value();
}

}  // namespace portune::orchestrator
