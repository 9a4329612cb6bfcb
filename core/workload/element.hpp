// From a buffer's run-time element type to the C++ type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>

#include "portune/buffer.hpp"

namespace portune {

using Half = _Float16;

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
decltype(auto) with_element_type(ElementType type, Function&& function) {
  switch (type) {
    case ElementType::int8:
      return function(std::int8_t{});
    case ElementType::uint8:
      return function(std::uint8_t{});
    case ElementType::int16:
      return function(std::int16_t{});
    case ElementType::uint16:
      return function(std::uint16_t{});
    case ElementType::int32:
      return function(std::int32_t{});
    case ElementType::uint32:
      return function(std::uint32_t{});
    case ElementType::int64:
      return function(std::int64_t{});
    case ElementType::uint64:
      return function(std::uint64_t{});
    case ElementType::float16:
      return function(Half{});
    case ElementType::float32:
      return function(float{});
    case ElementType::float64:
      return function(double{});
  }
  throw std::invalid_argument("unknown element type");
}

[[nodiscard]] inline std::size_t size_of(ElementType type) {
  return with_element_type(type, [](auto zero) { return sizeof(zero); });
}

[[nodiscard]] inline bool is_integer(ElementType type) {
  return with_element_type(type, [](auto zero) { return std::is_integral_v<decltype(zero)>; });
}

}  // namespace portune
