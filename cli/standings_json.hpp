#pragma once

#include <span>
#include <string>

#include "analysis/standings.hpp"
#include "core/run.hpp"

namespace portune::cli {

/// The document that docs/results.md describes.
[[nodiscard]] std::string standings_json(const Run& run,
                                         std::span<const analysis::Standing> standings);

}  // namespace portune::cli
