#pragma once

#include <string>
#include <vector>

namespace portune::devices {

/// Logical processors by their operating-system numbers, ascending.
using Cores = std::vector<unsigned>;

[[nodiscard]] Cores intersection(const Cores& first, const Cores& second);
[[nodiscard]] Cores set_union(const Cores& first, const Cores& second);

/// As in "0-3,8".
[[nodiscard]] std::string to_text(const Cores& cores);

}  // namespace portune::devices
