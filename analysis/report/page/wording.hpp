// Quantities as a reader would have them, in any locale.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace portune::analysis::report {

/// Keeps trailing zeros and whole digits: "0.0500", "12.0", "4,321".
[[nodiscard]] std::string rounded(double value, int significant_digits = 3);

[[nodiscard]] std::string count_text(std::size_t count);
/// "1 class", "1,200 classes".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// Only none is "0%", and only all is "100%".
[[nodiscard]] std::string percent_text(double share);
/// The change that a ratio stands for: "+12.5%".
[[nodiscard]] std::string change_text(double ratio);
[[nodiscard]] std::string factor_text(double factor);
[[nodiscard]] std::string time_text(double time_ms);
/// A time as above, and any other metric of a goal with its unit or name.
[[nodiscard]] std::string metric_text(std::string_view name, double value);
/// With an SI prefix: "12.3 G".
[[nodiscard]] std::string prefixed(double value);

/// Both take seconds since 1970, and give UTC: "2026-03-01" and "2026-03-01 02:30 UTC".
[[nodiscard]] std::string date_text(double seconds);
[[nodiscard]] std::string moment_text(double seconds);

/// "a, b and c", or "a, b, c and 4 more".
[[nodiscard]] std::string listed(std::span<const std::string> items, std::size_t most = 6);
/// Ends in an ellipsis if it has more than `most` letters.
[[nodiscard]] std::string abridged(std::string_view text, std::size_t most);

}  // namespace portune::analysis::report
