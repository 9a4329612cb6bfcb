#include "stencil/language/builtins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace portune::stencil {
namespace {

double to_degrees(double x) { return x * 180 / std::numbers::pi; }
double to_radians(double x) { return x * std::numbers::pi / 180; }
double sine_of_half_turns(double x) {
  return x == std::floor(x) ? 0 : std::sin(std::numbers::pi * std::fmod(x, 2));
}
double cosine_of_half_turns(double x) { return sine_of_half_turns(std::fmod(x, 2) + 0.5); }
double power_of_ten(double x) { return std::pow(10.0, x); }
double reciprocal_root(double x) { return 1 / std::sqrt(x); }
double sign_of(double x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
double blend(double x, double y, double a) { return x + (y - x) * a; }
double unit_step(double edge, double x) { return x < edge ? 0 : 1; }
double smooth_step(double low, double high, double x) {
  const double t = std::fmin(std::fmax((x - low) / (high - low), 0.0), 1.0);
  return t * t * (3 - 2 * t);
}

template <double (*function)(double)>
constexpr BuiltinInfo of_one(Builtin builtin, std::string_view name) {
  return {builtin, name, 1, Signature::reals, [](double x, double, double) { return function(x); }};
}

template <double (*function)(double, double)>
constexpr BuiltinInfo of_two(Builtin builtin, std::string_view name) {
  return {builtin, name, 2, Signature::reals,
          [](double x, double y, double) { return function(x, y); }};
}

template <double (*function)(double, double, double)>
constexpr BuiltinInfo of_three(Builtin builtin, std::string_view name) {
  return {builtin, name, 3, Signature::reals, function};
}

constexpr auto builtin_table = std::to_array<BuiltinInfo>({
    {Builtin::abs, "abs", 1, Signature::integers, nullptr},
    {Builtin::clamp, "clamp", 3, Signature::integers, nullptr},
    {Builtin::clz, "clz", 1, Signature::integers, nullptr},
    {Builtin::max, "max", 2, Signature::integers, nullptr},
    {Builtin::min, "min", 2, Signature::integers, nullptr},
    {Builtin::popcount, "popcount", 1, Signature::integers, nullptr},
    of_one<std::acos>(Builtin::acos, "acos"),
    of_one<std::acosh>(Builtin::acosh, "acosh"),
    of_one<std::asin>(Builtin::asin, "asin"),
    of_one<std::asinh>(Builtin::asinh, "asinh"),
    of_one<std::atan>(Builtin::atan, "atan"),
    of_two<std::atan2>(Builtin::atan2, "atan2"),
    of_one<std::atanh>(Builtin::atanh, "atanh"),
    of_one<std::cbrt>(Builtin::cbrt, "cbrt"),
    of_one<std::ceil>(Builtin::ceil, "ceil"),
    of_two<std::copysign>(Builtin::copysign, "copysign"),
    of_one<std::cos>(Builtin::cos, "cos"),
    of_one<std::cosh>(Builtin::cosh, "cosh"),
    of_one<cosine_of_half_turns>(Builtin::cospi, "cospi"),
    of_one<to_degrees>(Builtin::degrees, "degrees"),
    of_one<std::erf>(Builtin::erf, "erf"),
    of_one<std::erfc>(Builtin::erfc, "erfc"),
    of_one<std::exp>(Builtin::exp, "exp"),
    of_one<power_of_ten>(Builtin::exp10, "exp10"),
    of_one<std::exp2>(Builtin::exp2, "exp2"),
    of_one<std::expm1>(Builtin::expm1, "expm1"),
    of_one<std::fabs>(Builtin::fabs, "fabs"),
    of_two<std::fdim>(Builtin::fdim, "fdim"),
    of_one<std::floor>(Builtin::floor, "floor"),
    of_three<std::fma>(Builtin::fma, "fma"),
    of_two<std::fmax>(Builtin::fmax, "fmax"),
    of_two<std::fmin>(Builtin::fmin, "fmin"),
    of_two<std::fmod>(Builtin::fmod, "fmod"),
    of_two<std::hypot>(Builtin::hypot, "hypot"),
    of_one<std::lgamma>(Builtin::lgamma, "lgamma"),
    of_one<std::log>(Builtin::log, "log"),
    of_one<std::log10>(Builtin::log10, "log10"),
    of_one<std::log1p>(Builtin::log1p, "log1p"),
    of_one<std::log2>(Builtin::log2, "log2"),
    of_three<blend>(Builtin::mix, "mix"),
    of_two<std::pow>(Builtin::pow, "pow"),
    of_one<to_radians>(Builtin::radians, "radians"),
    of_two<std::remainder>(Builtin::remainder, "remainder"),
    of_one<std::rint>(Builtin::rint, "rint"),
    of_one<std::round>(Builtin::round, "round"),
    of_one<reciprocal_root>(Builtin::rsqrt, "rsqrt"),
    of_one<sign_of>(Builtin::sign, "sign"),
    of_one<std::sin>(Builtin::sin, "sin"),
    of_one<std::sinh>(Builtin::sinh, "sinh"),
    of_one<sine_of_half_turns>(Builtin::sinpi, "sinpi"),
    of_three<smooth_step>(Builtin::smoothstep, "smoothstep"),
    of_one<std::sqrt>(Builtin::sqrt, "sqrt"),
    of_two<unit_step>(Builtin::step, "step"),
    of_one<std::tan>(Builtin::tan, "tan"),
    of_one<std::tanh>(Builtin::tanh, "tanh"),
    of_one<std::tgamma>(Builtin::tgamma, "tgamma"),
    of_one<std::trunc>(Builtin::trunc, "trunc"),
    {Builtin::ldexp, "ldexp", 2, Signature::real_and_exponent,
     [](double x, double n, double) { return std::ldexp(x, static_cast<int>(n)); }},
    {Builtin::isfinite, "isfinite", 1, Signature::test_of_real,
     [](double x, double, double) { return std::isfinite(x) ? 1.0 : 0.0; }},
    {Builtin::isinf, "isinf", 1, Signature::test_of_real,
     [](double x, double, double) { return std::isinf(x) ? 1.0 : 0.0; }},
    {Builtin::isnan, "isnan", 1, Signature::test_of_real,
     [](double x, double, double) { return std::isnan(x) ? 1.0 : 0.0; }},
    {Builtin::signbit, "signbit", 1, Signature::test_of_real,
     [](double x, double, double) { return std::signbit(x) ? 1.0 : 0.0; }},
});
static_assert(builtin_table.size() == static_cast<std::size_t>(Builtin::signbit) + 1 &&
              std::ranges::is_sorted(builtin_table, {}, &BuiltinInfo::builtin));

}  // namespace

const BuiltinInfo& info(Builtin builtin) {
  return builtin_table.at(static_cast<std::size_t>(builtin));
}

std::optional<Builtin> find_builtin(std::string_view name) {
  for (const BuiltinInfo& entry : builtin_table) {
    if (entry.name == name) {
      return entry.builtin;
    }
  }
  return std::nullopt;
}

}  // namespace portune::stencil
