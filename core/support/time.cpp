#include "core/support/time.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune {

Seconds parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 7> units = {
      {{"ms", 1e-3}, {"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"", 1}}};
  for (const auto& [suffix, seconds] : units) {
    if (text.ends_with(suffix)) {
      const auto count = parse_number<double>(text.substr(0, text.size() - suffix.size()));
      if (count && std::isfinite(*count) && *count > 0) {
        return Seconds(*count * seconds);
      }
    }
  }
  throw InputError(
      fmt::format("'{}' is not a positive duration such as 500ms, 5s, 10m or 2h", text));
}

std::string to_text(Seconds duration) {
  const double seconds = duration.count();
  if (seconds < 0.9995) {
    return fmt::format("{:.3g} ms", seconds * 1e3);
  }
  if (seconds < 99.5) {
    return fmt::format("{:.3g} s", seconds);
  }
  if (seconds >= 48 * 3600) {
    return fmt::format("{:.3g} days", seconds / 86400);
  }
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{} min {:02} s", whole / 60, whole % 60)
                      : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace portune
