// The counters that hold the time of each launch of a pipeline.
#pragma once

#include <string>
#include <string_view>

namespace portune {

/// Their Counter::source, which no other counter has.
inline constexpr std::string_view stage_time_source = "pipeline";

[[nodiscard]] inline std::string stage_time_name(const std::string& stage) {
  return "time_" + stage + "_ms";
}

}  // namespace portune
