// NumPy's .npy files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arrays/array.hpp"

namespace portune {

[[nodiscard]] bool is_npy(std::string_view contents);

/// One number within an item, or bytes that are none, such as a record's padding.
struct NpyField {
  std::optional<ElementType> type;
  std::size_t bytes = 0;
  bool is_big_endian = false;
};

/// A file whose header has been read. It refers to the file's contents.
struct NpyView {
  /// As "float32", "bool", "complex64" or "records".
  std::string type_name;
  /// Of one item. A boolean is a uint8, and a complex number two reals.
  std::vector<NpyField> fields;
  ArrayShape shape;
  bool is_fortran_order = false;
  std::string_view data;

  [[nodiscard]] std::size_t item_bytes() const;
  /// The type that all fields have, if there is one.
  [[nodiscard]] std::optional<ElementType> number_type() const;
  /// In C's order and this machine's byte order. `target` is as long as `data`.
  void copy_to(std::span<std::byte> target) const;
};

/// Takes versions 1 to 3. Throws an InputError that gives the cause, for the caller to name the
/// file.
[[nodiscard]] NpyView view_npy(std::string_view contents);

/// Likewise, for a file of booleans, integers or reals.
[[nodiscard]] Array read_npy(std::string_view contents);

/// What stands before the elements in a file.
[[nodiscard]] std::string npy_header(ElementType type, const ArrayShape& shape);
/// `descr` is Python, as `'<f4'` with its quotes.
[[nodiscard]] std::string npy_header(std::string_view descr, const ArrayShape& shape);

}  // namespace portune
