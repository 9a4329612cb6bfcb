// What a rank needs to know before it can work, fetched by short-lived child processes.
#pragma once

#include "core/problem.hpp"
#include "worker/messages.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::worker {

/// This rank's host, cores and devices. A driver's failure is recorded in it, not thrown.
[[nodiscard]] Inventory take_inventory();
/// Likewise.
[[nodiscard]] HipCards list_hip_cards();

[[nodiscard]] ProblemDescription describe_problem(const ProblemBundle& bundle);

/// As gathering and describing, but a T1 file's kernel and data need not exist.
[[nodiscard]] SpaceDefinition read_space(const ProblemRequest& request);

}  // namespace portune::worker
