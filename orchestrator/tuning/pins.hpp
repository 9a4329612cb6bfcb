#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "worker/problems/problem_request.hpp"

namespace portune::orchestrator {

/// Leaves each parameter that `--set` names with the values that follow it. An argument may hold
/// several assignments, apart by spaces or commas, so that what `best` prints can be pasted.
void apply_pins(std::span<const std::string> pins, std::vector<Parameter>& parameters);
/// Likewise, but a parameter is narrowed only where it is active, and a defining one may be given
/// the values of other variants as well.
void apply_pins(std::span<const std::string> pins, SpaceDefinition& space);

/// The parameters that define the problem, with the values that `--set` leaves them.
[[nodiscard]] std::vector<Parameter> pinned_defining(const worker::ProblemRequest& request,
                                                     std::span<const std::string> pins);
/// The request for the variant that `--set` chooses, as far as it does.
[[nodiscard]] worker::ProblemRequest with_pinned_variant(worker::ProblemRequest request,
                                                         std::span<const std::string> pins);

}  // namespace portune::orchestrator
