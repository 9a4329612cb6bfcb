// Memory that kernels keep their own state in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <portune/launch.hpp>
#include <string>
#include <utility>

namespace portune::rodinia {

/// Starts each run as it was filled, which is with zeros unless `fill` writes it. It is not
/// checked.
[[nodiscard]] inline Buffer working_buffer(std::string name, ElementType type,
                                           std::int64_t length) {
  return {std::move(name),
          type,
          static_cast<std::size_t>(length),
          Access::read_write,
          {Comparison::ignore}};
}

/// A `__local T*` argument. A length of 0 still gets an element, since OpenCL demands one.
/// Where it is inlined, GCC 12 wrongly warns that the argument may be uninitialised.
template <class T>
[[nodiscard, gnu::noinline]] Argument local_array(std::int64_t length) {
  return local(sizeof(T) * static_cast<std::size_t>(std::max<std::int64_t>(length, 1)));
}

}  // namespace portune::rodinia
