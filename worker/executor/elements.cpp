#include "worker/executor/elements.hpp"

#include <fmt/core.h>

namespace portune::worker {

std::string Elements::text(std::size_t index) const {
  if (m_type == ElementType::uint64) {
    return std::to_string(as<std::uint64_t>(index));
  }
  if (is_integer(m_type)) {
    return std::to_string(as<std::int64_t>(index));
  }
  return m_type == ElementType::float64 ? fmt::format("{}", as<double>(index))
                                        : fmt::format("{}", as<float>(index));
}

void store_bits(ElementType type, std::span<std::byte> bytes, std::size_t index,
                std::uint64_t pattern) {
  with_element_type(
      type, [&](auto zero) { std::memcpy(&bytes[index * sizeof zero], &pattern, sizeof zero); });
}

void fill_bits(ElementType type, std::span<std::byte> bytes, std::uint64_t pattern) {
  with_element_type(type, [&](auto zero) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof zero) {
      std::memcpy(&bytes[offset], &pattern, sizeof zero);
    }
  });
}

std::uint64_t bits_of(ElementType type, double value) {
  return with_element_type(type, [&](auto zero) {
    const auto element = static_cast<decltype(zero)>(value);
    return Elements(type, std::as_bytes(std::span(&element, 1))).bits(0);
  });
}

std::uint64_t poison_of(ElementType type) {
  switch (type) {
    case ElementType::float16:
      return 0x7EA5;
    case ElementType::float32:
      return 0x7FC5'A5A5;
    case ElementType::float64:
      return 0x7FFD'A5A5'A5A5'A5A5;
    default:
      return 0xA5A5'A5A5'A5A5'A5A5 >> (64 - 8 * size_of(type));
  }
}

}  // namespace portune::worker
