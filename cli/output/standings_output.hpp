#pragma once

#include <span>
#include <string>

#include "analysis/standings.hpp"
#include "core/results/run.hpp"

namespace portune::cli {

/// To standard output. For a class with no winner, names its nearest miss, or says what its
/// failures have in common.
void print_standings(const Run& run, std::span<const analysis::Standing> standings, bool json);

/// "X=2 (1.500 ms, 0.3000 J), which misses time_ms<=1 by 50.0%".
[[nodiscard]] std::string miss_text(const Run& run, const analysis::Goal& goal,
                                    const analysis::Timing& miss);

[[nodiscard]] bool has_winner(std::span<const analysis::Standing> standings);

}  // namespace portune::cli
