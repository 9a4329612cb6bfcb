// One problem at many sizes.
#pragma once

#include <span>
#include <vector>

#include "core/problem.hpp"
#include "core/size_list.hpp"
#include "worker/problem_request.hpp"

namespace portune::worker {

struct SizedProblem {
  ListedSize size;
  ProblemDescription description;
};

struct SizedProblems {
  /// At any one of the sizes.
  ProblemBundle bundle;
  std::vector<SizedProblem> problems;
};

/// As `gather_problem` and `describe_problem` at each of `sizes`, in place of the request's own. A
/// size that equals an earlier one is left out. Throws InputError if the problem refuses any.
[[nodiscard]] SizedProblems describe_at(ProblemRequest request, std::span<const ListedSize> sizes);

}  // namespace portune::worker
