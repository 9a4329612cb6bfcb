// The built-in functions. Other spellings (sqrtf, native_exp, mad, convert_uchar_sat...) are
// reduced to these and to operators before they reach the tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace portune::stencil {

/// Each means what OpenCL C's function of that name does.
enum class Builtin : std::uint8_t {
  // clang-format off
  abs, clamp, clz, max, min, popcount,
  acos, acosh, asin, asinh, atan, atan2, atanh, cbrt, ceil, copysign, cos, cosh, cospi, degrees,
  erf, erfc, exp, exp10, exp2, expm1, fabs, fdim, floor, fma, fmax, fmin, fmod, hypot, lgamma, log,
  log10, log1p, log2, mix, pow, radians, remainder, rint, round, rsqrt, sign, sin, sinh, sinpi,
  smoothstep, sqrt, step, tan, tanh, tgamma, trunc,
  ldexp,
  isfinite, isinf, isnan, signbit,
  // clang-format on
};

/// The operands have one type, which the result has too, unless stated otherwise.
enum class Signature : std::uint8_t {
  /// Of 32 or 64 bits, except for clz and popcount. Note that OpenCL's `abs` returns the unsigned
  /// type. On reals, abs, min, max and clamp have become fabs, fmin and fmax.
  integers,
  reals,
  /// The second operand is an int32.
  real_and_exponent,
  /// The result is an int32, 0 or 1.
  test_of_real,
};

struct BuiltinInfo {
  Builtin builtin;
  /// In OpenCL C.
  std::string_view name;
  int arity;
  Signature signature;
  /// For folding constants; null for functions of integers.
  double (*on_reals)(double, double, double);
};

[[nodiscard]] const BuiltinInfo& info(Builtin builtin);
[[nodiscard]] std::optional<Builtin> find_builtin(std::string_view name);

}  // namespace portune::stencil
