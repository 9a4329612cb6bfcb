// A launch's arguments, from the 64-bit sizes that a workload computes with.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <portune/launch.hpp>

namespace portune::suites {

[[nodiscard]] inline Argument int_argument(std::int64_t value) {
  return scalar(static_cast<std::int32_t>(value));
}

/// A `__local T*` argument. A length of 0 still gets an element, since OpenCL demands one.
/// Where it is inlined, GCC 12 wrongly warns that the argument may be uninitialised.
template <class T>
[[nodiscard, gnu::noinline]] Argument local_array(std::int64_t length) {
  return local(sizeof(T) * static_cast<std::size_t>(std::max<std::int64_t>(length, 1)));
}

}  // namespace portune::suites
