// Metrics as users write them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/results/records.hpp"

namespace portune {

/// Why no metric can have that name; nothing if one can.
[[nodiscard]] std::optional<std::string> objection_to_metric_name(std::string_view name);

/// From the values of `--metric`. Throws InputError if one is malformed.
[[nodiscard]] std::vector<MetricDefinition> parse_metrics(std::span<const std::string> texts);

/// Each of `more` takes the place of the one of its name, or else goes last.
void redefine(std::vector<MetricDefinition>& known, std::span<const MetricDefinition> more);

/// Throws InputError if `definition` withdraws a metric that is not among `known`.
void require_withdrawable(const MetricDefinition& definition,
                          std::span<const MetricDefinition> known);

}  // namespace portune
