// Netpbm's grey pictures.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/arrays/array.hpp"

namespace portune {

/// Takes the binary and the plain form, and gives the samples unscaled, as uint8 or uint16. Throws
/// an InputError that gives the cause, for the caller to name the file.
[[nodiscard]] Array read_pgm(std::string_view contents);

struct Picture {
  std::string contents;
  /// How many elements were not whole numbers from 0 to 65535, and became the nearest that is.
  std::size_t altered = 0;
};

/// The binary form of a two-dimensional array. It has 8 bits if the type is not uint16 and they do.
[[nodiscard]] Picture pgm_of(const Array& array);

}  // namespace portune
