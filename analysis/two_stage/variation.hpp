// From recorded launches to others, at the sizes and with the values that a user asks for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/two_stage/model.hpp"

namespace portune::analysis::two_stage {

/// Throws InputError if so many launches are past the limit for one query.
void check_launch_count(std::uint64_t count);

/// Applies `--size`, and gives each case every combination of the values of `--set`, which may be
/// new. A case that changes loses the facts of its launch, and none comes twice. Throws InputError
/// for a bad request.
[[nodiscard]] std::vector<Case> varied(const Model& model, std::vector<Case> cases,
                                       const std::vector<std::string>& size_requests,
                                       std::span<const std::string> pins);

}  // namespace portune::analysis::two_stage
