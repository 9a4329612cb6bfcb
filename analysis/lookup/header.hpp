// Look-up tables as a header for C99 and C++11. docs/lookup.md describes what it declares.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "analysis/lookup/table.hpp"

namespace portune::analysis::lookup {

/// Each problem's names begin with `prefix`. Throws InputError unless that can begin an identifier.
[[nodiscard]] std::string header_of(std::span<const Table> tables, std::string_view prefix);

}  // namespace portune::analysis::lookup
