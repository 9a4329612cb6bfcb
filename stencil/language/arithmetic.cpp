#include "stencil/language/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>

namespace portune::stencil {
namespace {

std::uint64_t bits_in(const Number& number) {
  return static_cast<std::uint64_t>(std::get<std::int64_t>(number));
}

/// The low bits as a value of the integer type.
Number wrapped_to(ElementType type, std::uint64_t bits) {
  const int spare = 64 - bits_of(type);
  return is_signed(type) ? static_cast<std::int64_t>(bits << spare) >> spare
                         : static_cast<std::int64_t>(bits << spare >> spare);
}

Number rounded_to(ElementType type, double value) {
  return type == ElementType::float32 ? static_cast<double>(static_cast<float>(value)) : value;
}

Number truth_number(bool truth) { return std::int64_t{truth ? 1 : 0}; }

std::partial_ordering ordering(ElementType type, const Number& left, const Number& right) {
  return type == ElementType::uint64 ? bits_in(left) <=> bits_in(right) : left <=> right;
}

bool satisfies(Operator op, std::partial_ordering order) {
  switch (op) {
    case Operator::less:
      return std::is_lt(order);
    case Operator::less_equal:
      return std::is_lteq(order);
    case Operator::greater:
      return std::is_gt(order);
    case Operator::greater_equal:
      return std::is_gteq(order);
    default:
      return std::is_eq(order) == (op == Operator::equal);
  }
}

/// Rounding the double result once more gives what float arithmetic would.
double real_result(Operator op, double left, double right) {
  switch (op) {
    case Operator::add:
      return left + right;
    case Operator::subtract:
      return left - right;
    case Operator::multiply:
      return left * right;
    default:
      return left / right;
  }
}

std::uint64_t integer_quotient(ElementType type, std::uint64_t left, std::uint64_t right) {
  if (!is_signed(type)) {
    return left / right;
  }
  // Dividing the lowest value by -1 would trap.
  const auto divisor = static_cast<std::int64_t>(right);
  return divisor == -1 ? 0 - left
                       : static_cast<std::uint64_t>(static_cast<std::int64_t>(left) / divisor);
}

std::uint64_t integer_result(Operator op, ElementType type, std::uint64_t left,
                             std::uint64_t right) {
  const std::uint64_t count = right % static_cast<std::uint64_t>(bits_of(type));
  switch (op) {
    case Operator::add:
      return left + right;
    case Operator::subtract:
      return left - right;
    case Operator::multiply:
      return left * right;
    case Operator::divide:
      return integer_quotient(type, left, right);
    case Operator::remainder:
      return left - integer_quotient(type, left, right) * right;
    case Operator::shift_left:
      return left << count;
    case Operator::shift_right:
      return is_signed(type) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(left) >> count)
                             : left >> count;
    case Operator::bit_and:
      return left & right;
    case Operator::bit_or:
      return left | right;
    default:
      return left ^ right;
  }
}

Number integer_function(Builtin builtin, ElementType type, std::span<const Number> operands) {
  const auto less = [&](const Number& left, const Number& right) {
    return std::is_lt(ordering(type, left, right));
  };
  const std::uint64_t own_bits = bits_in(wrapped_to(unsigned_type(type), bits_in(operands[0])));
  switch (builtin) {
    case Builtin::abs:
      return std::max(operands[0],
                      is_signed(type) ? computed(Operator::negate, type, operands[0]) : operands[0],
                      less);
    case Builtin::min:
      return std::min(operands[0], operands[1], less);
    case Builtin::max:
      return std::max(operands[0], operands[1], less);
    case Builtin::clamp:
      return std::min(std::max(operands[0], operands[1], less), operands[2], less);
    case Builtin::clz:
      return std::int64_t{std::countl_zero(own_bits) - (64 - bits_of(type))};
    default:
      return std::int64_t{std::popcount(own_bits)};
  }
}

}  // namespace

bool is_signed(ElementType type) { return !is_integer(type) || type != unsigned_type(type); }

int bits_of(ElementType type) { return static_cast<int>(size_of(type)) * 8; }

ElementType unsigned_type(ElementType type) {
  switch (type) {
    case ElementType::int8:
      return ElementType::uint8;
    case ElementType::int16:
      return ElementType::uint16;
    case ElementType::int32:
      return ElementType::uint32;
    case ElementType::int64:
      return ElementType::uint64;
    default:
      return type;
  }
}

ElementType promoted(ElementType type) { return std::max(type, ElementType::int32); }

ElementType common_type(ElementType left, ElementType right) {
  // ElementType lists the types by rank, each unsigned one after its signed twin.
  return promoted(std::max(left, right));
}

TypedNumber lowest_of(ElementType type) {
  return {wrapped_to(type, is_signed(type) ? std::uint64_t{1} << (bits_of(type) - 1) : 0), type};
}

TypedNumber highest_of(ElementType type) {
  return {wrapped_to(type, bits_in(lowest_of(type).value) - 1), type};
}

bool is_true(const Number& number) {
  return std::visit([](auto value) { return value != 0; }, number);
}

double approximate(const TypedNumber& number) {
  if (number.type == ElementType::uint64) {
    return static_cast<double>(bits_in(number.value));
  }
  return std::visit([](auto value) { return static_cast<double>(value); }, number.value);
}

std::optional<Number> converted(const TypedNumber& number, ElementType type) {
  if (is_integer(number.type) && is_integer(type)) {
    return wrapped_to(type, bits_in(number.value));
  }
  if (is_integer(number.type) && type == ElementType::float32) {
    // By way of a double, a long would be rounded twice.
    return static_cast<double>(number.type == ElementType::uint64
                                   ? static_cast<float>(bits_in(number.value))
                                   : static_cast<float>(std::get<std::int64_t>(number.value)));
  }
  if (!is_integer(type)) {
    return rounded_to(type, approximate(number));
  }
  const double whole = std::trunc(std::get<double>(number.value));
  const double beyond = std::ldexp(1, bits_of(type) - (is_signed(type) ? 1 : 0));
  if (std::isnan(whole) || whole < approximate(lowest_of(type)) || whole >= beyond) {
    return std::nullopt;
  }
  return whole < 0 ? static_cast<std::int64_t>(whole)
                   : static_cast<std::int64_t>(static_cast<std::uint64_t>(whole));
}

Number computed(Operator op, ElementType type, const Number& operand) {
  if (op == Operator::logical_not) {
    return truth_number(!is_true(operand));
  }
  if (!is_integer(type)) {
    return -std::get<double>(operand);
  }
  return wrapped_to(type, op == Operator::negate ? 0 - bits_in(operand) : ~bits_in(operand));
}

std::optional<Number> computed(Operator op, ElementType type, const Number& left,
                               const Number& right) {
  if (op == Operator::comma) {
    return right;
  }
  if (op == Operator::logical_and || op == Operator::logical_or) {
    return truth_number(op == Operator::logical_and ? is_true(left) && is_true(right)
                                                    : is_true(left) || is_true(right));
  }
  if (is_comparison(op)) {
    return truth_number(satisfies(op, ordering(type, left, right)));
  }
  if (!is_integer(type)) {
    return rounded_to(type, real_result(op, std::get<double>(left), std::get<double>(right)));
  }
  if ((op == Operator::divide || op == Operator::remainder) && !is_true(right)) {
    return std::nullopt;
  }
  return wrapped_to(type, integer_result(op, type, bits_in(left), bits_in(right)));
}

Number computed(Builtin builtin, ElementType type, std::span<const Number> operands) {
  const BuiltinInfo& function = info(builtin);
  if (function.signature == Signature::integers) {
    return integer_function(builtin, type, operands);
  }
  std::array<double, 3> reals{};
  std::ranges::transform(operands, reals.begin(), [&](const Number& operand) {
    return approximate({operand, type});
  });
  const double result = function.on_reals(reals[0], reals[1], reals[2]);
  return function.signature == Signature::test_of_real ? truth_number(result != 0)
                                                       : rounded_to(type, result);
}

}  // namespace portune::stencil
