// What the commands that read recorded results have in common.
#pragma once

#include <string>

#include "analysis/selection.hpp"
#include "cli/command.hpp"
#include "store/data.hpp"

namespace portune::cli {

inline constexpr const char* data_help =
    "A results file, finished or still being written, or anything that `portune import` reads";

/// Declares `--problem` and `--device`.
void declare_selection(Arguments& arguments, analysis::Selection& selection);

/// Reads DATA, and prints any notes about it on standard error.
[[nodiscard]] store::DataFile load_data(
    const std::string& path, const store::FallbackNames& names = {},
    store::LeadingColumns leading = store::LeadingColumns::parameters_if_telling);

}  // namespace portune::cli
