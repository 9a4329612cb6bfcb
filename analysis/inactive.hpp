// Which values of a stored configuration had no effect.
#pragma once

#include <string>
#include <vector>

#include "core/run.hpp"

namespace portune::analysis {

/// The names of those that are inactive in it, by the rules of its problem's latest session.
[[nodiscard]] std::vector<std::string> inactive_parameters(const Run& run, Row row);

/// `name=value` for each of the others, apart by spaces.
[[nodiscard]] std::string active_text(const Run& run, Row row);

}  // namespace portune::analysis
