// How much there is to search, added up over the values of a problem's defining parameters.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "worker/problems/problem_request.hpp"

namespace portune::orchestrator {

struct SpaceCount {
  struct Group {
    std::vector<std::string> parameters;
    std::uint64_t valid = 0;
  };

  std::uint64_t cartesian = 0;
  std::uint64_t valid = 0;
  /// What a search by groups tries of a pipeline.
  std::uint64_t separate = 0;
  /// Empty unless it is a pipeline with independent ones.
  std::vector<Group> groups;
};

/// `pins` are the `--set` arguments. Reads neither a kernel nor data. Throws InputError.
[[nodiscard]] SpaceCount count_space(const worker::ProblemRequest& request,
                                     std::span<const std::string> pins);

}  // namespace portune::orchestrator
