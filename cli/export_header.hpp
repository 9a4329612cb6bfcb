// `portune export --format header`.
#pragma once

#include <optional>
#include <string>

#include "analysis/selection.hpp"

namespace portune::cli {

/// `data` is results, or a model of shapes. Tells standard error what the header cannot do. Nothing
/// if no problem has a valid result.
[[nodiscard]] std::optional<std::string> exported_header(const std::string& data,
                                                         const analysis::Selection& selection,
                                                         const std::optional<std::string>& prefix);

}  // namespace portune::cli
