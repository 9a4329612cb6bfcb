#include "core/metrics/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/metrics/names.hpp"
#include "core/support/text.hpp"

namespace portune {

std::optional<std::string> objection_to_metric_name(std::string_view name) {
  constexpr std::size_t longest_name = 100;
  // The words of `--objective`, and what stands beside metrics in a CSV or a timing's JSON.
  constexpr auto taken = std::to_array<std::string_view>(
      {metric::end_to_end, metric::energy, metric::power, "time", "end_to_end", "energy", "power",
       "problem", "device", "status", "reason", "configuration", "samples", "interval_ms",
       "objective_interval", "meets_limits", "how_to_apply"});
  if (name.empty() || name.size() > longest_name || name != without_outer_spaces(name)) {
    return fmt::format("a name has 1 to {} bytes, and no space at either end", longest_name);
  }
  if (name.find_first_of("=<>`") != std::string_view::npos ||
      std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
    return "a name cannot hold =, <, >, ` or a control character";
  }
  if (name.starts_with(metric::maximise) || name.starts_with(metric::minimise)) {
    return "max: and min: go before the objective, not in a metric's name";
  }
  if (std::ranges::count(taken, name) > 0 || std::ranges::count(metric::member_times, name) > 0) {
    return fmt::format("portune uses the name '{}' itself", name);
  }
  return std::nullopt;
}

std::vector<MetricDefinition> parse_metrics(std::span<const std::string> texts) {
  std::vector<MetricDefinition> definitions;
  for (const std::string_view text : texts) {
    const std::size_t sign = text.find('=');
    const std::string name(without_outer_spaces(text.substr(0, sign)));
    std::optional<std::string> objection = objection_to_metric_name(name);
    if (sign == std::string_view::npos) {
      objection = "write NAME=EXPRESSION, as in 'GFLOP/s=2*n/time_ms/1e6'";
    } else if (std::ranges::count(definitions, name, &MetricDefinition::name) > 0) {
      objection = "another --metric has that name";
    }
    if (objection) {
      throw InputError(fmt::format("--metric '{:.200}': {}", text, *objection));
    }
    definitions.push_back({name, std::string(without_outer_spaces(text.substr(sign + 1)))});
  }
  return definitions;
}

void redefine(std::vector<MetricDefinition>& known, std::span<const MetricDefinition> more) {
  for (const MetricDefinition& definition : more) {
    const auto old = std::ranges::find(known, definition.name, &MetricDefinition::name);
    (old != known.end() ? *old : known.emplace_back()) = definition;
  }
}

void require_withdrawable(const MetricDefinition& definition,
                          std::span<const MetricDefinition> known) {
  if (definition.expression.empty() &&
      std::ranges::count(known, definition.name, &MetricDefinition::name) == 0) {
    throw InputError(
        fmt::format("--metric '{}=': it has no expression, and there is no such metric to withdraw",
                    definition.name));
  }
}

}  // namespace portune
