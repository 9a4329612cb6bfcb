// NumPy's .npy files.
#pragma once

#include <string>
#include <string_view>

#include "core/arrays/array.hpp"

namespace portune {

[[nodiscard]] bool is_npy(std::string_view contents);

/// Takes versions 1 to 3, both byte orders, and both C's and Fortran's order of elements. Booleans
/// become uint8. Throws an InputError that gives the cause, for the caller to name the file.
[[nodiscard]] Array read_npy(std::string_view contents);

/// What stands before the elements in a file.
[[nodiscard]] std::string npy_header(ElementType type, const ArrayShape& shape);

}  // namespace portune
