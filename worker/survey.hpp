// What a rank needs to know before it can work, fetched by short-lived child processes.
#pragma once

#include <string>
#include <vector>

#include "core/problem.hpp"
#include "worker/messages.hpp"

namespace portune::worker {

/// This rank's host, cores and devices. A driver's failure is recorded in it, not thrown.
[[nodiscard]] Inventory take_inventory();

/// Reads what PROBLEM names: a T1 file, a workload's library, or a built-in workload. The
/// requests are the `--size` and `--input` arguments.
[[nodiscard]] ProblemBundle gather_problem(const std::string& name,
                                           const std::vector<std::string>& size_requests,
                                           const std::vector<std::string>& input_requests = {});
[[nodiscard]] ProblemDescription describe_problem(const ProblemBundle& bundle);

/// As the two above, but a T1 file's kernel and data need not exist.
[[nodiscard]] SpaceDefinition read_space(const std::string& name,
                                         const std::vector<std::string>& size_requests,
                                         const std::vector<std::string>& input_requests);

}  // namespace portune::worker
