#pragma once

#include <string>
#include <utility>
#include <vector>

#include "store/dataset.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::orchestrator {

/// The root's way to ask for a problem, since it can read the HDF5 data that one may name.
[[nodiscard]] inline worker::ProblemRequest request_for(std::string name,
                                                        std::vector<std::string> sizes = {}) {
  return {.name = std::move(name), .sizes = std::move(sizes), .read_dataset = store::read_dataset};
}

}  // namespace portune::orchestrator
