// What a kernel does with its work-item ids, and so how it is meant to be launched. It is a guess.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/t1/starter/usage.hpp"

namespace portune::t1::starter {

struct AxisUse {
  /// The macros and numbers that its id is multiplied by.
  std::vector<std::string> factors;
  /// Whether those give the points of a whole group, or else of one work-item.
  bool is_per_group = false;
  /// Its expression in a `reqd_work_group_size`.
  std::string required_side;
};

struct Indexing {
  /// One to three.
  std::vector<AxisUse> axes;
  /// The arrays that get one element from each work-group.
  Words group_results;
  /// The names that stand beside a `*`.
  Words factors;
  bool has_dynamic_shared_memory = false;
};

/// Makes one token, such as `@group1`, of `get_group_id(1)` or `blockIdx.y`.
[[nodiscard]] signature::Tokens with_short_ids(const signature::Tokens& code);

[[nodiscard]] Indexing indexing_of(const KernelText& text, std::span<const UsedMacro> macros);

}  // namespace portune::t1::starter
