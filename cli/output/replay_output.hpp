// What `replay` prints. docs/search.md describes the JSON.
#pragma once

#include <span>
#include <string>

#include "orchestrator/replay/series.hpp"

namespace portune::cli {

/// One line and any notes, on standard error.
void print_series(const orchestrator::ReplaySeries& series,
                  const orchestrator::ReplayOptions& options);
[[nodiscard]] std::string replay_json(std::span<const orchestrator::ReplaySeries> all,
                                      const orchestrator::ReplayOptions& options);

}  // namespace portune::cli
