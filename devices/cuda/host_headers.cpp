#include "devices/cuda/host_headers.hpp"

#include <fmt/core.h>

#include <string_view>

#include "core/support/text.hpp"

namespace portune::devices::cuda {
namespace {

/// C++17 has no `register`, which old kernels are full of.
constexpr const char* implicit = R"(
#define register
#if __CUDACC_VER_MAJOR__ >= 13
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#else
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define CHAR_BIT 8
#define UCHAR_MAX 0xff
#define SHRT_MAX 0x7fff
#define SHRT_MIN (-SHRT_MAX - 1)
#define USHRT_MAX 0xffff
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffff
#define LLONG_MAX 0x7fffffffffffffffLL
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 0xffffffffffffffffUL
#define LONG_MAX LLONG_MAX
#define LONG_MIN LLONG_MIN
#define ULONG_MAX ULLONG_MAX
typedef unsigned short ushort;
typedef unsigned int uint;
)";

constexpr const char* float_limits = R"(
#define FLT_MANT_DIG 24
#define FLT_EPSILON 1.19209290e-07F
#define FLT_MIN 1.17549435e-38F
#define FLT_MAX 3.40282347e+38F
#define DBL_MANT_DIG 53
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
)";

constexpr const char* min_and_max = R"(
#pragma once
namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
}
)";

/// Headers of which NVRTC has built in all that a kernel can use.
constexpr std::string_view built_in =
    "assert.h cassert climits cstdio cstdlib cstring ctime cuda.h iostream limits.h math.h "
    "stdbool.h stddef.h stdio.h stdlib.h string.h time.h";

/// Headers that the toolkit has its own version of, under cuda/std.
constexpr std::string_view in_toolkit =
    "array cmath complex cstddef cstdint limits tuple type_traits utility";

std::vector<Header> make_headers() {
  std::vector<Header> headers = {
      {implicit_header, implicit},
      {"algorithm", min_and_max},
      {"float.h", float_limits},
      {"cfloat", float_limits},
      {"stdint.h", "#include <cuda/std/cstdint>\n"},
      {"inttypes.h", "#include <cuda/std/cstdint>\n"},
  };
  for (const std::string_view name : split(built_in, ' ')) {
    headers.push_back({std::string(name), "\n"});
  }
  for (const std::string_view name : split(in_toolkit, ' ')) {
    headers.push_back({std::string(name), fmt::format(R"(#include <cuda/std/{}>
namespace cuda {{ namespace std {{}} }}
namespace std {{ using namespace ::cuda::std; }}
)",
                                                      name)});
  }
  return headers;
}

}  // namespace

const std::vector<Header>& host_headers() {
  static const std::vector<Header> headers = make_headers();
  return headers;
}

}  // namespace portune::devices::cuda
