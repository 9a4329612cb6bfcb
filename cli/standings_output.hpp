#pragma once

#include <span>

#include "analysis/standings.hpp"
#include "core/run.hpp"

namespace portune::cli {

/// To standard output. For a class with no winner, says what its failures have in common.
void print_standings(const Run& run, std::span<const analysis::Standing> standings, bool json);

[[nodiscard]] bool has_winner(std::span<const analysis::Standing> standings);

}  // namespace portune::cli
