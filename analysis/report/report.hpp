// One self-contained page about results. docs/report.md describes it.
#pragma once

#include <span>
#include <string>

#include "core/results/run.hpp"

namespace portune::analysis::report {

/// The HTML document. `nights` are at least one, oldest first: see `group_by_night`.
[[nodiscard]] std::string html_report(std::span<const Run> nights);

}  // namespace portune::analysis::report
