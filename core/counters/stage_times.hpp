// The counters that hold the time of each launch of a pipeline.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/measurement.hpp"

namespace portune {

/// Their Counter::source, which no other counter has.
inline constexpr std::string_view stage_time_source = "pipeline";

inline constexpr std::string_view stage_time_prefix = "time_";
inline constexpr std::string_view stage_time_suffix = "_ms";

[[nodiscard]] inline std::string stage_time_name(const std::string& stage) {
  return std::string(stage_time_prefix).append(stage).append(stage_time_suffix);
}

/// The launch whose time it holds, if it is such a counter.
[[nodiscard]] inline std::optional<std::string> stage_timed_by(const Counter& counter) {
  const std::size_t affixes = stage_time_prefix.size() + stage_time_suffix.size();
  if (counter.source != stage_time_source || counter.name.size() <= affixes) {
    return std::nullopt;
  }
  return counter.name.substr(stage_time_prefix.size(), counter.name.size() - affixes);
}

}  // namespace portune
