#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/results/run.hpp"

namespace portune::store {

/// The last column, if any configuration needs more than its values to be applied.
inline constexpr const char* advice_column = "how_to_apply";

/// Whether `write_csv` puts an apostrophe before the text, lest a spreadsheet run it as a formula.
[[nodiscard]] bool needs_apostrophe(std::string_view text);

/// In quotes, with its own doubled.
[[nodiscard]] std::string quoted_cell(std::string_view text);

/// The text as a cell of ours: with that apostrophe, and quoted if need be.
[[nodiscard]] std::string text_cell(std::string_view text);

/// Hands `write` a header and a line for each of `rows`, in large pieces. docs/results.md lists
/// the columns, which include the `sizes` of those names.
void write_csv(const Run& run, std::span<const Row> rows,
               const std::function<void(std::string_view)>& write,
               std::span<const std::string> sizes = {});

}  // namespace portune::store
