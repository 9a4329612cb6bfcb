#include "analysis/report/page/wording.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/goal.hpp"

namespace portune::analysis::report {
namespace {

/// `digits` must have no sign and no decimals.
std::string with_commas(std::string digits) {
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, 1, ',');
  }
  return digits;
}

std::tm calendar_time(double seconds) {
  constexpr double end_of_year_9999 = 253'402'300'799;
  return fmt::gmtime(static_cast<std::time_t>(std::fmin(std::fmax(seconds, 0), end_of_year_9999)));
}

}  // namespace

std::string rounded(double value, int significant_digits) {
  if (value < 0) {
    return "−" + rounded(-value, significant_digits);
  }
  if (std::isnan(value) || value < 1e-6 || value >= 1e12) {
    return fmt::format("{:.{}g}", value, significant_digits);
  }
  // Rounding may carry into another digit, as from 9.996 to 10.0.
  const double carried = value * (1 + 0.5 * std::pow(10, -significant_digits));
  const int decimals = significant_digits - 1 - static_cast<int>(std::floor(std::log10(carried)));
  return decimals > 0 ? fmt::format("{:.{}f}", value, decimals)
                      : with_commas(fmt::format("{:.0f}", value));
}

std::string count_text(std::size_t count) { return with_commas(std::to_string(count)); }

std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : plural);
}

std::string percent_text(double share) {
  if (share > 0 && share < 0.01) {
    return "<1%";
  }
  return share > 0.99 && share < 1 ? "99%" : fmt::format("{:.0f}%", 100 * share);
}

std::string change_text(double ratio) {
  return fmt::format("{}{:.1f}%", ratio < 1 ? "−" : "+", 100 * std::abs(ratio - 1));
}

std::string factor_text(double factor) { return rounded(factor) + "×"; }

std::string time_text(double time_ms) { return rounded(time_ms, 4) + "\u00A0ms"; }

std::string metric_text(std::string_view name, double value) {
  return name == metric::time ? time_text(value) : quantity_text(name, value);
}

std::string prefixed(double value) {
  constexpr std::array prefixes = {"", "k", "M", "G", "T", "P"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) {
    value /= 1000;
  }
  return fmt::format("{}\u00A0{}", rounded(value), prefixes.at(prefix));
}

std::string date_text(double seconds) { return fmt::format("{:%F}", calendar_time(seconds)); }

std::string moment_text(double seconds) {
  return fmt::format("{:%F %H:%M} UTC", calendar_time(seconds));
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  const std::size_t shown = std::min(items.size(), most);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) {
      text += i + 1 == items.size() ? " and " : ", ";
    }
    text += items[i];
  }
  return shown == items.size() ? text : fmt::format("{} and {} more", text, items.size() - shown);
}

std::string abridged(std::string_view text, std::size_t most) {
  std::size_t letters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool continues_letter = (static_cast<unsigned char>(text[i]) & 0xC0U) == 0x80U;
    if (!continues_letter && ++letters > most) {
      return fmt::format("{}…", text.substr(0, i));
    }
  }
  return std::string(text);
}

}  // namespace portune::analysis::report
