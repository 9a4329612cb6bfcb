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

/// `size_requests` also choose among the variants (core/sizes/variants.hpp).
[[nodiscard]] SizedSpace read_sized_space(const Node& root,
                                          const std::vector<std::string>& size_requests,
                                          Notes& notes);

/// Those that define the problem, with all their values.
[[nodiscard]] std::vector<Parameter> read_defining_parameters(const Node& root);

/// The parameters as variables, in their order, with the sizes and constants. One that defines the
/// problem is a constant.
[[nodiscard]] Scope scope_of(const SpaceDefinition& space);
/// Whether `name` is such a parameter, in a scope that `scope_of` made.
[[nodiscard]] bool is_defining(const std::string& name, const Scope& scope);

}  // namespace portune::t1
