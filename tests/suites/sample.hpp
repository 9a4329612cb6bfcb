// Picks configurations to test. PORTUNE_SAMPLE says how many, and PORTUNE_SEED which.
#pragma once

#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/value.hpp"

namespace portune::testing {

[[nodiscard]] Values default_of(const SpaceDefinition& space);
/// One that meets `condition`, and is the same whatever PORTUNE_SEED says.
[[nodiscard]] Values one_where(SpaceDefinition space, const std::string& condition);
/// The default, and then PORTUNE_SAMPLE draws from the whole space and from each variant.
[[nodiscard]] std::vector<Values> sample_of(const SpaceDefinition& space,
                                            const std::vector<std::string>& variants);

}  // namespace portune::testing
