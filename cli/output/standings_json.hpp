#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>

#include "analysis/standings.hpp"
#include "core/results/run.hpp"

namespace portune::cli {

/// `[low, high]`, or null.
[[nodiscard]] nlohmann::ordered_json interval_json(const std::optional<Interval>& interval);
/// Typed values by name.
[[nodiscard]] nlohmann::ordered_json configuration_json(std::span<const std::string> names,
                                                        const Values& values);

/// Names them beside the `configuration` in `entry`, if there are any.
void mark_inactive(nlohmann::ordered_json& entry, const std::vector<std::string>& parameters);

/// The document that docs/results.md describes.
[[nodiscard]] nlohmann::ordered_json standings_document(
    const Run& run, std::span<const analysis::Standing> standings);
[[nodiscard]] std::string standings_json(const Run& run,
                                         std::span<const analysis::Standing> standings);

}  // namespace portune::cli
