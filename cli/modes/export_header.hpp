// `portune export --format header`.
#pragma once

#include <optional>
#include <string>

#include "analysis/goal.hpp"
#include "analysis/selection.hpp"
#include "cli/arguments/metric_arguments.hpp"

namespace portune::cli {

/// What the flags say about which results count, and which of them win.
struct HeaderCriteria {
  analysis::Selection selection;
  MetricArguments metrics;
  std::optional<analysis::Goal> goal;
};

/// `data` is results, or a model of shapes. Tells standard error what the header cannot do. Nothing
/// if no problem has a valid result.
[[nodiscard]] std::optional<std::string> exported_header(const std::string& data,
                                                         const HeaderCriteria& criteria,
                                                         const std::optional<std::string>& prefix);

}  // namespace portune::cli
