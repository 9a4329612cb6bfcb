#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "portune/configuration.hpp"

namespace portune::space {

/// A value's place in a Domain.
using Rank = std::uint32_t;

/// The ranks from `first` up to, but not including, `end`.
struct Ranks {
  Rank first = 0;
  Rank end = 0;

  [[nodiscard]] Rank size() const { return end - first; }
};

/// The values of a parameter that are still possible, ascending. It refers to the parameter.
class Domain {
 public:
  /// Throws InputError unless there are values, all distinct and of one type.
  explicit Domain(const Parameter& parameter);

  [[nodiscard]] const Parameter& parameter() const { return *m_parameter; }
  [[nodiscard]] Rank size() const { return static_cast<Rank>(m_positions.size()); }
  /// In Parameter::values.
  [[nodiscard]] std::size_t position(Rank rank) const { return m_positions[rank]; }
  [[nodiscard]] const Value& value(Rank rank) const { return m_parameter->values[position(rank)]; }
  [[nodiscard]] std::optional<Rank> find(const Value& value) const;

  /// `ranks` is ascending and not empty.
  void keep_only(std::span<const Rank> ranks);

 private:
  const Parameter* m_parameter;
  std::vector<std::size_t> m_positions;
};

}  // namespace portune::space
