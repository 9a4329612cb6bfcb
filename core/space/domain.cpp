#include "core/space/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/value.hpp"

namespace portune::space {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, std::string_view cause) {
  throw InputError(fmt::format("parameter '{}' {}", parameter.name, cause));
}

bool is_nan(const Value& value) {
  const double* real = std::get_if<double>(&value);
  return real != nullptr && std::isnan(*real);
}

void check_sortable(const Parameter& parameter) {
  if (parameter.values.empty()) {
    refuse(parameter, "has no values");
  }
  const Value& first = parameter.values.front();
  for (const Value& value : parameter.values) {
    if (value.index() != first.index()) {
      refuse(parameter, fmt::format("has values of different types: {} and {}", to_text(first),
                                    to_text(value)));
    }
    if (is_nan(value)) {
      refuse(parameter, "has nan among its values");
    }
  }
}

}  // namespace

Domain::Domain(const Parameter& parameter)
    : m_parameter(&parameter), m_positions(parameter.values.size()) {
  check_sortable(parameter);
  const auto value_at = [&](std::size_t i) -> const Value& { return parameter.values[i]; };
  std::iota(m_positions.begin(), m_positions.end(), std::size_t{0});
  std::ranges::sort(m_positions, {}, value_at);
  const auto repeated = std::ranges::adjacent_find(m_positions, {}, value_at);
  if (repeated != m_positions.end()) {
    refuse(parameter, fmt::format("has the value {} twice", to_text(value_at(*repeated))));
  }
}

std::optional<Rank> Domain::find(const Value& value) const {
  const auto value_at = [&](std::size_t i) -> const Value& { return m_parameter->values[i]; };
  const auto found = std::ranges::lower_bound(m_positions, value, {}, value_at);
  if (found == m_positions.end() || value_at(*found) != value) {
    return std::nullopt;
  }
  return static_cast<Rank>(found - m_positions.begin());
}

void Domain::keep_only(std::span<const Rank> ranks) {
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    m_positions[i] = m_positions[ranks[i]];
  }
  m_positions.resize(ranks.size());
}

}  // namespace portune::space
