// An array of numbers with a shape, as data files hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "portune/buffer.hpp"

namespace portune {

/// As NumPy has it: the last index runs fastest, so an image's is {height, width}.
using ArrayShape = std::vector<std::int64_t>;

struct Array {
  ElementType type = ElementType::float32;
  ArrayShape shape;
  /// In this machine's byte order.
  std::vector<std::byte> bytes;

  [[nodiscard]] std::size_t length() const;

  template <class T>
  [[nodiscard]] std::span<T> elements() {
    return {static_cast<T*>(static_cast<void*>(bytes.data())), bytes.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> elements() const {
    return {static_cast<const T*>(static_cast<const void*>(bytes.data())),
            bytes.size() / sizeof(T)};
  }
};

[[nodiscard]] Array zeroed_array(ElementType type, ArrayShape shape);

/// Throws InputError unless `bytes` is exactly as long as the type and the shape ask.
[[nodiscard]] Array array_of(ElementType type, ArrayShape shape, std::string_view bytes);

/// Between big-endian and little-endian.
void reverse_byte_order(Array& array);

/// Throws InputError, naming the first element that `type` cannot hold exactly.
[[nodiscard]] Array converted(Array array, ElementType type);

/// As NumPy prints them: "float32", "(3, 4)".
[[nodiscard]] std::string numpy_name(ElementType type);
[[nodiscard]] std::string shape_text(const ArrayShape& shape);

}  // namespace portune
