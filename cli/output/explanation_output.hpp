#pragma once

#include <span>
#include <string>

#include "analysis/explanation.hpp"

namespace portune::cli {

/// docs/explain.md describes both forms.
void print_explanations(const Run& run, std::span<const analysis::Explanation> explanations);
[[nodiscard]] std::string explanations_json(const Run& run,
                                            std::span<const analysis::Explanation> explanations);

}  // namespace portune::cli
