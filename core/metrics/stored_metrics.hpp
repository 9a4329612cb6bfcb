// The metrics that a run holds. Only their definitions are kept, and values are worked out anew.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/metrics/derived_metrics.hpp"
#include "core/results/run.hpp"

namespace portune {

/// The latest of each, for the problem of that name.
[[nodiscard]] std::vector<MetricDefinition> stored_definitions(const Run& run,
                                                               std::string_view problem);

/// With the problem's parameters, sizes and constants.
[[nodiscard]] DerivedMetrics metrics_for(const Run& run, ProblemId problem,
                                         std::vector<MetricDefinition> definitions);
/// Those that are stored for it.
[[nodiscard]] DerivedMetrics metrics_for(const Run& run, ProblemId problem);

/// Gives each definition to every problem in the runs that it suits. Throws InputError, and changes
/// nothing, if one suits none.
void add_metrics(std::span<Run* const> runs, std::span<const MetricDefinition> definitions);

/// The source of a metric's column.
inline constexpr const char* derived_source = "metric";

/// `all_counters`, and then each stored metric, which hides a counter of its name. A failure has no
/// value of any metric.
[[nodiscard]] std::vector<CounterColumn> counters_and_metrics(const Run& run, ProblemId problem);

/// One of the table's times, or what the columns of that name have between them.
[[nodiscard]] std::vector<double> column_named(std::string_view name, const ResultTable& table,
                                               std::span<const CounterColumn> columns);

}  // namespace portune
