// The part of a T1 file that defines the space: sizes, constants, parameters and conditions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/problem.hpp"
#include "core/t1/node.hpp"

namespace portune::t1 {

struct SizedSpace {
  SpaceDefinition space;
  std::map<std::string, std::int64_t> sizes;
};

[[nodiscard]] SizedSpace read_sized_space(const Node& root,
                                          const std::vector<std::string>& size_requests,
                                          Notes& notes);

/// The parameters as variables, in their order, with the sizes and constants.
[[nodiscard]] Scope scope_of(const SpaceDefinition& space);

}  // namespace portune::t1
