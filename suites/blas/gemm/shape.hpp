#pragma once

#include <cstdint>

namespace portune::suites {

/// A is m x k, B is k x n and C is m x n. All are stored row by row, without padding.
struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

}  // namespace portune::suites
