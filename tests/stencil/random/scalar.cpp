#include "tests/stencil/random/scalar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/workload/element.hpp"

namespace portune::testing::model {
namespace {

std::uint64_t bits_in(const Scalar& scalar) {
  return scalar.value < 0 ? static_cast<std::uint64_t>(scalar.integer())
                          : static_cast<std::uint64_t>(scalar.value);
}

Scalar from_bits(ElementType type, std::uint64_t bits) {
  return {type, with_element_type(type, [bits]<class T>(T) {
            return static_cast<long double>(static_cast<T>(bits));
          })};
}

std::optional<bool> relation(std::string_view op, long double a, long double b) {
  if (op == "==" || op == "!=") {
    return (a == b) == (op == "==");
  }
  if (op == "<" || op == "<=") {
    return a < b || (op == "<=" && a == b);
  }
  if (op == ">" || op == ">=") {
    return a > b || (op == ">=" && a == b);
  }
  return std::nullopt;
}

template <class T>
T arithmetic(char op, T a, T b) {
  return op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : a / b;
}

Scalar on_reals(char op, const Scalar& a, const Scalar& b, bool& rounded) {
  const long double result =
      a.type == ElementType::float32
          ? arithmetic(op, static_cast<float>(a.value), static_cast<float>(b.value))
          : arithmetic(op, static_cast<double>(a.value), static_cast<double>(b.value));
  rounded = rounded || op == '/' || result != arithmetic(op, a.value, b.value);
  return {a.type, result};
}

Scalar on_integers(char op, const Scalar& a, const Scalar& b) {
  const std::uint64_t x = bits_in(a);
  const std::uint64_t y = bits_in(b);
  switch (op) {
    case '/':
      return {a.type, (a.value - std::fmod(a.value, b.value)) / b.value};
    case '%':
      return {a.type, std::fmod(a.value, b.value)};
    case '<':
      return from_bits(a.type, x << y);
    case '>':
      return {a.type, std::floor(std::ldexp(a.value, -static_cast<int>(y)))};
    case '&':
      return from_bits(a.type, x & y);
    case '|':
      return from_bits(a.type, x | y);
    case '^':
      return from_bits(a.type, x ^ y);
    default:
      return from_bits(a.type, arithmetic(op, x, y));
  }
}

}  // namespace

bool Scalar::operator==(const Scalar& other) const {
  return value == other.value || (std::isnan(value) && std::isnan(other.value));
}

bool is_real(ElementType type) { return type >= ElementType::float32; }

std::string name_of(ElementType type) {
  static constexpr std::array names = {"char", "unsigned char", "short", "ushort",
                                       "int",  "unsigned",      "long",  "ulong",
                                       "half", "float",         "double"};
  return names.at(static_cast<std::size_t>(type));
}

// ElementType lists the types by rank.
ElementType promoted(ElementType type) { return std::max(type, ElementType::int32); }

ElementType common_type(ElementType first, ElementType second) {
  return promoted(std::max(first, second));
}

Scalar converted(const Scalar& scalar, ElementType type) {
  if (type == ElementType::float32) {
    return {type, static_cast<float>(scalar.value)};
  }
  if (type == ElementType::float64) {
    return {type, static_cast<double>(scalar.value)};
  }
  return from_bits(type, bits_in(scalar));
}

ElementType type_of(std::string_view op, ElementType left, ElementType right) {
  if (op == "<<" || op == ">>") {
    return promoted(left);
  }
  return relation(op, 0, 0) ? ElementType::int32 : common_type(left, right);
}

Scalar operate(std::string_view op, const Scalar& left, const Scalar& right, bool& rounded) {
  const bool shifts = op == "<<" || op == ">>";
  const ElementType type = shifts ? promoted(left.type) : common_type(left.type, right.type);
  const Scalar a = converted(left, type);
  const Scalar b = converted(right, type);
  if (const std::optional<bool> holds = relation(op, a.value, b.value)) {
    return {ElementType::int32, *holds ? 1.0L : 0.0L};
  }
  return is_real(type) ? on_reals(op.front(), a, b, rounded) : on_integers(op.front(), a, b);
}

}  // namespace portune::testing::model
