#include "core/expression/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/expression/fault.hpp"

namespace portune::expression {
namespace {

constexpr std::int64_t value_bits = std::numeric_limits<std::int64_t>::digits;

[[noreturn]] void fail_overflow() { fail("overflow: the result does not fit in 64 bits"); }
[[noreturn]] void fail_division() { fail_undefined("division by zero"); }

template <class Number>
Number divisor(Number number) {
  if (number == 0) {
    fail_division();
  }
  return number;
}

std::int64_t add(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_add_overflow(left, right, &result)) {
    fail_overflow();
  }
  return result;
}

std::int64_t subtract(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_sub_overflow(left, right, &result)) {
    fail_overflow();
  }
  return result;
}

std::int64_t multiply(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(left, right, &result)) {
    fail_overflow();
  }
  return result;
}

double divide(std::int64_t left, std::int64_t right) {
  const auto is_exact = [](std::int64_t integer) {
    constexpr std::int64_t limit = std::int64_t{1} << std::numeric_limits<double>::digits;
    return -limit <= integer && integer <= limit;
  };
  if (is_exact(left) && is_exact(right)) {
    return static_cast<double>(left) / static_cast<double>(divisor(right));
  }
  return static_cast<double>(static_cast<long double>(left) /
                             static_cast<long double>(divisor(right)));
}

// The processor traps when the lowest integer is divided by -1, so that divisor is set apart.
std::int64_t floor_divide(std::int64_t left, std::int64_t right) {
  if (right == -1) {
    return subtract(0, left);
  }
  const std::int64_t quotient = left / divisor(right);
  return left % right != 0 && (left < 0) != (right < 0) ? quotient - 1 : quotient;
}

std::int64_t modulo(std::int64_t left, std::int64_t right) {
  const std::int64_t remainder = right == -1 ? 0 : left % divisor(right);
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double modulo(double left, double right) {
  const double remainder = std::fmod(left, divisor(right));
  if (remainder == 0) {
    return std::copysign(0.0, right);
  }
  return (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

// Flooring the rounded quotient would disagree with `%`: 1 // 0.1 is 9, though 1 / 0.1 is 10.
double floor_divide(double left, double right) {
  const double remainder = std::fmod(left, divisor(right));
  const bool below = remainder != 0 && (remainder < 0) != (right < 0);
  const double nearly_whole = (left - remainder) / right - (below ? 1 : 0);
  const double whole = std::floor(nearly_whole);
  return std::copysign(nearly_whole - whole > 0.5 ? whole + 1 : whole, left / right);
}

double power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) {
    return result;
  }
  if (base == 0) {
    fail_division();
  }
  if (std::isnan(result)) {
    fail_undefined("a negative number has no fractional power");
  }
  fail("overflow: the result is too large for a float");
}

Datum power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0) {
    return Datum(power(static_cast<double>(base), static_cast<double>(exponent)));
  }
  std::int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) {
      result = multiply(result, base);
    }
    if (exponent > 1) {
      base = multiply(base, base);
    }
  }
  return Datum(result);
}

std::int64_t shift_right(std::int64_t integer, std::int64_t count) {
  if (count < 0) {
    fail_undefined("negative shift count");
  }
  return integer >> std::min(count, value_bits);
}

std::int64_t shift_left(std::int64_t integer, std::int64_t count) {
  const std::int64_t result = count >= 0 && count <= value_bits ? integer << count : 0;
  if (shift_right(result, count) != integer) {
    fail_overflow();
  }
  return result;
}

}  // namespace

Datum apply_to_integers(Operator op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case Operator::add:
      return Datum(add(left, right));
    case Operator::subtract:
      return Datum(subtract(left, right));
    case Operator::multiply:
      return Datum(multiply(left, right));
    case Operator::divide:
      return Datum(divide(left, right));
    case Operator::floor_divide:
      return Datum(floor_divide(left, right));
    case Operator::modulo:
      return Datum(modulo(left, right));
    case Operator::power:
      return power(left, right);
    case Operator::shift_left:
      return Datum(shift_left(left, right));
    case Operator::shift_right:
      return Datum(shift_right(left, right));
    case Operator::bit_and:
      return Datum(left & right);
    case Operator::bit_or:
      return Datum(left | right);
    case Operator::bit_xor:
      return Datum(left ^ right);
    default:
      return Datum(satisfies(op, left <=> right));
  }
}

double apply_to_reals(Operator op, double left, double right) {
  switch (op) {
    case Operator::add:
      return left + right;
    case Operator::subtract:
      return left - right;
    case Operator::multiply:
      return left * right;
    case Operator::divide:
      return left / divisor(right);
    case Operator::floor_divide:
      return floor_divide(left, right);
    case Operator::modulo:
      return modulo(left, right);
    default:
      return power(left, right);
  }
}

std::int64_t to_integer(double real) {
  constexpr double limit = 0x1p63;
  if (std::isnan(real)) {
    fail_undefined("nan is not an integer");
  }
  if (real < -limit || real >= limit) {
    fail_overflow();
  }
  return static_cast<std::int64_t>(real);
}

}  // namespace portune::expression
