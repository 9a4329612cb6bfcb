// Numbers as people read them, each with its unit.
#pragma once

#include <fmt/core.h>

#include <concepts>
#include <string>
#include <string_view>

#include "analysis/goal.hpp"

namespace portune::cli {

/// "1 result", "2 classes".
[[nodiscard]] std::string so_many(std::integral auto count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

/// A kernel's or a job's time, from milliseconds: "0.2059 ms", "58.24 s". How long a command took
/// is `to_text(Seconds)`.
[[nodiscard]] inline std::string readable_time(double time_ms) {
  return analysis::quantity_text(metric::time, time_ms);
}

/// "12.5%".
[[nodiscard]] inline std::string in_percent(double share) {
  return fmt::format("{:.1f}%", 100 * share);
}

}  // namespace portune::cli
