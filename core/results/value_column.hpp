#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/value.hpp"

namespace portune {

/// A sequence of values that holds each distinct one once. Values are the same only if their type
/// and bits are, so 1 is not 1.0 and a NaN is itself.
class ValueColumn {
 public:
  using Code = std::uint32_t;

  void push_back(const Value& value);

  [[nodiscard]] std::size_t size() const { return m_codes.size(); }
  [[nodiscard]] const Value& operator[](std::size_t index) const {
    return m_distinct[m_codes[index]];
  }

  /// In order of first appearance.
  [[nodiscard]] const Values& distinct() const { return m_distinct; }
  /// Each entry's position in `distinct()`.
  [[nodiscard]] const std::vector<Code>& codes() const { return m_codes; }

 private:
  [[nodiscard]] Code code_of(const Value& value);

  Values m_distinct;
  std::vector<Code> m_codes;
  /// Keyed by hash so that long texts are not held twice.
  std::unordered_multimap<std::size_t, Code> m_codes_by_hash;
};

/// Configurations, as a column for each parameter.
using ParameterColumns = std::vector<ValueColumn>;

/// `configuration` must have a value for each column.
void append(ParameterColumns& columns, const Values& configuration);

[[nodiscard]] Values configuration_at(const ParameterColumns& columns, std::size_t index);

}  // namespace portune
