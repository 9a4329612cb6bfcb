#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/workload/element.hpp"

namespace portune::worker {

using Bytes = std::vector<std::byte>;

/// Reads host memory as elements of a type that is known only at run time.
class Elements {
 public:
  Elements(ElementType type, std::span<const std::byte> bytes)
      : m_type(type), m_width(size_of(type)), m_bytes(bytes) {}

  [[nodiscard]] ElementType type() const { return m_type; }
  [[nodiscard]] std::size_t size() const { return m_bytes.size() / m_width; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return m_bytes; }
  [[nodiscard]] Elements within(Range range) const {
    return {m_type, m_bytes.subspan(static_cast<std::size_t>(range.begin) * m_width,
                                    static_cast<std::size_t>(range.size()) * m_width)};
  }

  /// The element's bit pattern, in the low bits.
  [[nodiscard]] std::uint64_t bits(std::size_t index) const {
    std::uint64_t pattern = 0;
    with_element_type(m_type, [&](auto zero) {
      std::memcpy(&pattern, &m_bytes[index * sizeof zero], sizeof zero);
    });
    return pattern;
  }

  template <class Number>
  [[nodiscard]] Number as(std::size_t index) const {
    return with_element_type(m_type, [&](auto value) {
      std::memcpy(&value, &m_bytes[index * sizeof value], sizeof value);
      return static_cast<Number>(value);
    });
  }

  /// Calls `visit` with each element, in its own type, and its index. Quicker than `as` for each.
  template <class Visit>
  void for_each(const Visit& visit) const {
    with_element_type(m_type, [&](auto value) {
      for (std::size_t index = 0, count = size(); index < count; ++index) {
        std::memcpy(&value, &m_bytes[index * sizeof value], sizeof value);
        visit(value, index);
      }
    });
  }

  /// With the digits that tell it from its neighbours.
  [[nodiscard]] std::string text(std::size_t index) const;

 private:
  ElementType m_type;
  std::size_t m_width;
  std::span<const std::byte> m_bytes;
};

/// Sets one element to the low bits of `pattern`.
void store_bits(ElementType type, std::span<std::byte> bytes, std::size_t index,
                std::uint64_t pattern);
/// Sets every element likewise.
void fill_bits(ElementType type, std::span<std::byte> bytes, std::uint64_t pattern);

/// The bit pattern of `value` in this type.
[[nodiscard]] std::uint64_t bits_of(ElementType type, double value);
/// What marks an element as unwritten: in floating-point types, a NaN that no arithmetic makes.
[[nodiscard]] std::uint64_t poison_of(ElementType type);

}  // namespace portune::worker
