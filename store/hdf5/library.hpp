// What the wrappers share in calling the HDF5 library.
#pragma once

#include <hdf5.h>

#include <string>
#include <string_view>

#include "store/hdf5/object.hpp"

namespace portune::store::hdf5 {

/// Throws an Error with `subject` and the cause that the library recorded.
[[noreturn]] void throw_library_error(std::string_view subject);

/// Passes on what a library call returned, unless it is negative.
template <class Result>
Result check(Result result, std::string_view subject = {}) {
  if (result < 0) {
    throw_library_error(subject);
  }
  return result;
}

/// Takes over the identifier that a library call returned.
[[nodiscard]] inline Handle own(hid_t id, std::string_view subject = {}) {
  return Handle(check(id, subject));
}

/// Texts have a fixed width. Those of variable length would lie outside every checksum, in a heap
/// whose damage crashes the library.
[[nodiscard]] Handle text_type(std::size_t width);
[[nodiscard]] bool is_text_type(const Handle& type);

template <Element T>
[[nodiscard]] Handle element_type() {
  if constexpr (std::same_as<T, Flag>) {
    // The type that h5py reads as bool.
    Handle type = own(H5Tenum_create(H5T_NATIVE_INT8));
    for (const Flag flag : {Flag::no, Flag::yes}) {
      check(H5Tenum_insert(type.id(), flag == Flag::yes ? "TRUE" : "FALSE", &flag));
    }
    return type;
  } else if constexpr (std::same_as<T, double>) {
    return own(H5Tcopy(H5T_NATIVE_DOUBLE));
  } else if constexpr (std::same_as<T, std::int64_t>) {
    return own(H5Tcopy(H5T_NATIVE_INT64));
  } else if constexpr (std::same_as<T, std::uint64_t>) {
    return own(H5Tcopy(H5T_NATIVE_UINT64));
  } else {
    return own(H5Tcopy(H5T_NATIVE_UINT32));
  }
}

/// An HDF5 text ends at its first NUL, so a NUL is stored as DLE and '0', and a DLE as two.
[[nodiscard]] std::string escape(std::string_view text);
/// Appends the text and a line feed. A line feed within it is stored as DLE and 'n'.
void append_escaped_line(std::string& lines, std::string_view text);
/// Undoes either, and drops any padding.
[[nodiscard]] std::string unescape(std::string_view stored);

}  // namespace portune::store::hdf5
