#pragma once

#include <span>
#include <vector>

#include "core/problem.hpp"
#include "core/size_list.hpp"

namespace portune::worker {

/// A problem at one of many sizes.
struct SizedProblem {
  ListedSize size;
  ProblemDescription description;
};

/// As `describe_problem` at each size, but a single child serves them all. A size that equals an
/// earlier one is left out. Throws InputError if the problem refuses any.
[[nodiscard]] std::vector<SizedProblem> describe_at(ProblemBundle bundle,
                                                    std::span<const ListedSize> sizes);

}  // namespace portune::worker
