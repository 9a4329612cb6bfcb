// Holds an analysis to what really happens, for the soundness test and the fuzzer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stencil/analysis/analysis.hpp"

namespace portune::testing {

/// Runs some pixels one by one, on random data and with random values for what is not given, and
/// checks every fact at every step. Returns a message on the first fact that is false.
[[nodiscard]] std::optional<std::string> find_false_fact(const stencil::Stencil& stencil,
                                                         const stencil::Givens& givens,
                                                         const stencil::Analysis& analysis,
                                                         std::uint64_t seed);

}  // namespace portune::testing
