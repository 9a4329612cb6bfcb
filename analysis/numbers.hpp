// Small things that several analyses work out alike.
#pragma once

#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "core/support/overloaded.hpp"
#include "core/value.hpp"

namespace portune::analysis {

/// There must be at least one value.
[[nodiscard]] inline double arithmetic_mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Nothing for a text. A bool counts as 0 or 1.
[[nodiscard]] inline std::optional<double> as_number(const Value& value) {
  return std::visit(
      Overloaded{[](const std::string&) { return std::optional<double>(); },
                 [](auto number) { return std::optional(static_cast<double>(number)); }},
      value);
}

}  // namespace portune::analysis
