// One problem at many sizes, and in its variants.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/sizes/size_list.hpp"
#include "core/space/space.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::worker {

struct SizedProblem {
  ListedSize size;
  ProblemDescription description;
};

struct SizedProblems {
  /// Both at any one of the sizes.
  ProblemRequest request;
  ProblemBundle bundle;
  std::vector<SizedProblem> problems;

  /// Reads the files again if their names depend on the size.
  [[nodiscard]] ProblemBundle bundle_at(const ListedSize& size) const;
};

/// As `gather_problem` and `describe_problem` at each of `sizes`, in place of the request's own. A
/// size that equals an earlier one is left out. Throws InputError if the problem refuses any.
[[nodiscard]] SizedProblems describe_at(ProblemRequest request, std::span<const ListedSize> sizes);

/// With all their values. Only a problem file can have any.
[[nodiscard]] std::vector<Parameter> defining_parameters(const ProblemRequest& request);

/// As `read_space` at that size, counted. Errors name the problem.
[[nodiscard]] Space space_at(ProblemRequest request, const ListedSize& size);

struct PossibleVariants {
  std::vector<ListedSize> sizes;
  /// One for each that is left out.
  std::vector<std::string> notes;
};

/// Each of `sizes` in each variant that has a valid configuration there. Throws InputError if none
/// has, or there are more than `most_listed_sizes`.
[[nodiscard]] PossibleVariants possible_variants(const ProblemRequest& request,
                                                 std::span<const ListedSize> sizes,
                                                 std::span<const Parameter> defining);

}  // namespace portune::worker
