#include "stencil/analysis/transfer.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <utility>
#include <vector>

namespace portune::stencil::abstract {
namespace {

bool is_finite(const Value& value) {
  return !value.may_be_nan && std::isfinite(value.range.magnitude());
}

/// An ideal integer as a value of `type`. `modular` says that it is only right modulo 2^32.
Value wrapped_into(ElementType type, Value value, bool modular = false) {
  if (exact_range(type).contains(value.range) && (!modular || bits_of(type) == 32)) {
    value.type = type;
    return settled(std::move(value));
  }
  Value result = anything(type);
  if (bits_of(type) >= 32 && exact_range(ElementType::int64).contains(value.range)) {
    result.congruent = std::make_shared<Value>(std::move(value));
  }
  return result;
}

/// An ideal real as a value of `type`, whether or not the device fuses the next operation with it.
Value rounded_into(ElementType type, Value value) {
  const bool single = type == ElementType::float32;
  const double magnitude = value.range.magnitude();
  if (value.may_be_nan || magnitude > FLT_MAX / 2) {
    return anything(type);
  }
  const double slack = magnitude * (single ? 0x1p-23 : 0x1p-52) + FLT_MIN;
  const auto loosen = [&](Interval ideal) {
    const Interval loose = ideal + Interval{-slack, slack};
    // Rounding never passes an integer that the type holds.
    return magnitude < (single ? 0x1p24 : 0x1p53)
               ? meet(loose, {std::floor(ideal.low), std::ceil(ideal.high)})
               : loose;
  };
  Value result{.type = type, .range = loosen(value.range)};
  if (value.relative && value.relative->divisor == 1) {
    result.relative = {value.relative->axis, loosen(value.relative->offset)};
  }
  return result;
}

/// For results that OpenCL allows to be a few units off in the last place.
Value roughly(ElementType type, Interval range) {
  const double slack = range.magnitude() * 0x1p-19;
  return rounded_into(type, {.range = range + Interval{-slack, slack}});
}

std::optional<Relative> shifted(const Value& value, Interval by) {
  std::optional<Relative> relative = value.relative;
  if (relative) {
    relative->offset = relative->offset + by * point(relative->divisor);
  }
  return relative;
}

Value ideal_product(const Value& left, const Value& right) {
  const auto is_plain = [](const Value& value) {
    return value.affine && value.affine->factors.empty();
  };
  if (is_plain(left) && !is_plain(right)) {
    return ideal_product(right, left);
  }
  Value result{.type = left.type, .range = left.range * right.range};
  if (is_plain(right)) {
    result.affine = combined(Affine(), right.affine->constant, left.affine);
  }
  for (const auto& [scaled, factor] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (scaled->relative && factor->range == point(scaled->relative->divisor)) {
      result.relative = {scaled->relative->axis, scaled->relative->offset};
    }
  }
  return result;
}

/// `round` is trunc for a division and floor for a shift.
Value integer_division(const Value& left, Interval right, double (*round)(double)) {
  // Beyond this, the quotient of two doubles might be rounded to an integer that it is not.
  constexpr double precise = 0x1p40;
  if (right.contains(0) || left.range.magnitude() > precise || right.magnitude() > precise) {
    return anything(left.type);
  }
  const Interval ideal = quotient(left.range, right);
  Value result{.range = {round(ideal.low), round(ideal.high)}};
  if (left.relative && left.relative->divisor == 1 && right.is_point() && right.low > 0) {
    const Interval lost{1 - right.low, left.range.low < 0 ? right.low - 1 : 0};
    result.relative = {left.relative->axis, left.relative->offset + lost, right.low};
  }
  return wrapped_into(left.type, std::move(result));
}

Value integer_remainder(const Value& left, Interval right) {
  if (right.contains(0)) {
    return anything(left.type);
  }
  if (left.range.magnitude() < absolute(right).low) {
    return left;
  }
  const double largest = right.magnitude() - 1;
  return within(left.type, meet(hull(left.range, point(0)), {-largest, largest}));
}

Value bitwise(Operator op, const Value& left, const Value& right) {
  if (right.relative && !left.relative) {
    return bitwise(op, right, left);
  }
  const Interval a = left.range;
  const Interval b = right.range;
  Value result = anything(left.type);
  if (op == Operator::bit_and && (a.low >= 0 || b.low >= 0)) {
    result.range = {0, std::min(a.low >= 0 ? a.high : infinity, b.low >= 0 ? b.high : infinity)};
  } else if (a.low >= 0 && b.low >= 0 && a.high + b.high < 0x1p52) {
    const double all_ones = std::ldexp(1, std::ilogb(std::max({a.high, b.high, 1.0})) + 1) - 1;
    result.range = {0, std::min(all_ones, a.high + b.high)};
  }
  // Only the bits of `right` change, or for & only those that it lacks.
  if (op == Operator::bit_and && b.high < 0) {
    result.relative = shifted(left, {b.low + 1, 0});
  } else if (op != Operator::bit_and && b.low >= 0) {
    result.relative = shifted(left, {op == Operator::bit_or ? 0 : -b.high, b.high});
  }
  return settled(std::move(result));
}

Value shift(Operator op, const Value& left, const Value& right) {
  if (!Interval{0, std::min(bits_of(left.type) - 1.0, 40.0)}.contains(right.range)) {
    return anything(left.type);
  }
  const Interval factor{std::exp2(right.range.low), std::exp2(right.range.high)};
  if (op == Operator::shift_right) {
    return integer_division(left, factor, std::floor);
  }
  return wrapped_into(left.type, ideal_product(left, within(ElementType::int64, factor)));
}

Value integer_arithmetic(Operator op, const Value& left, const Value& right) {
  const Value& a = left.congruent ? *left.congruent : left;
  const Value& b = right.congruent ? *right.congruent : right;
  switch (op) {
    case Operator::add:
    case Operator::subtract:
      return wrapped_into(left.type, ideal(op, a, b), left.congruent || right.congruent);
    case Operator::multiply:
      return wrapped_into(left.type, ideal_product(a, b), left.congruent || right.congruent);
    case Operator::divide:
      return integer_division(left, right.range, std::trunc);
    case Operator::remainder:
      return integer_remainder(left, right.range);
    case Operator::shift_left:
    case Operator::shift_right:
      return shift(op, left, right);
    default:
      return bitwise(op, left, right);
  }
}

Value real_arithmetic(Operator op, const Value& left, const Value& right) {
  if (!is_finite(left) || !is_finite(right)) {
    return anything(left.type);
  }
  if (op == Operator::divide) {
    return absolute(right.range).low < FLT_MIN
               ? anything(left.type)
               : roughly(left.type, quotient(left.range, right.range));
  }
  return rounded_into(
      left.type, op == Operator::multiply ? ideal_product(left, right) : ideal(op, left, right));
}

/// For floor, ceil, trunc, round and rint.
Value rounded_to_whole(Builtin builtin, const Value& operand) {
  const auto on_ends = [&](Interval ends) {
    const auto function = info(builtin).on_reals;
    return Interval{function(ends.low, 0, 0), function(ends.high, 0, 0)};
  };
  Value result{
      .type = operand.type, .range = on_ends(operand.range), .may_be_nan = operand.may_be_nan};
  if (operand.relative) {
    const Interval offset = operand.relative->offset;
    // The others depend on the sign or on the parity of the whole number.
    const bool shifts = builtin == Builtin::floor || builtin == Builtin::ceil;
    const bool down = builtin == Builtin::trunc && operand.range.low >= 0;
    result.relative = {operand.relative->axis,
                       shifts ? on_ends(offset)
                              : Interval{std::floor(offset.low),
                                         down ? std::floor(offset.high) : std::ceil(offset.high)}};
  }
  return result;
}

Value extreme(bool least, const Value& one, const Value& other, const Coordinates& coordinates) {
  const bool numbers = !one.may_be_nan && !other.may_be_nan;
  if (is_integer(one.type) &&
      (one.range.high <= other.range.low || other.range.high <= one.range.low)) {
    return (one.range.high <= other.range.low) == least ? one : other;
  }
  const auto pick = [&](Interval a, Interval b) {
    const Interval picked = least ? Interval{std::min(a.low, b.low), std::min(a.high, b.high)}
                                  : Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
    // Given a NaN, fmin and fmax return the other operand.
    return numbers ? picked : hull(one.may_be_nan ? b : picked, other.may_be_nan ? a : picked);
  };
  Value result{.type = one.type,
               .range = pick(one.range, other.range),
               .may_be_nan = one.may_be_nan && other.may_be_nan};
  if (const auto& relative = one.relative ? one.relative : other.relative) {
    const auto offset = [&](const Value& value) {
      return value.offset_from(relative->axis)
          .value_or(value.range - coordinates.at(relative->axis));
    };
    result.relative = {relative->axis, pick(offset(one), offset(other))};
  }
  return settled(std::move(result));
}

Value magnitude_of(const Value& operand) {
  if (!is_integer(operand.type)) {
    return {
        .type = operand.type, .range = absolute(operand.range), .may_be_nan = operand.may_be_nan};
  }
  if (operand.range.low >= 0) {
    return operand;
  }
  Value result{.range = absolute(operand.range)};
  // As at a mirrored edge: a negative number moves up by twice its size.
  result.relative = shifted(operand, {0, -2 * operand.range.low});
  return wrapped_into(operand.type, std::move(result));
}

/// For a function that never falls.
Value rising(Builtin builtin, const Value& operand) {
  const auto function = info(builtin).on_reals;
  const Interval ends{function(operand.range.low, 0, 0), function(operand.range.high, 0, 0)};
  return is_finite(operand) && std::isfinite(ends.width()) ? roughly(operand.type, ends)
                                                           : anything(operand.type);
}

/// Whether a device may give a neighbour of the host's result. None misses a whole number, as in
/// `pow(2, level)`.
bool may_differ(Builtin builtin, const Number& result) {
  constexpr std::array precise{Builtin::copysign, Builtin::fabs,  Builtin::fdim,
                               Builtin::fma,      Builtin::fmax,  Builtin::fmin,
                               Builtin::fmod,     Builtin::ldexp, Builtin::remainder};
  const double* real = std::get_if<double>(&result);
  return real != nullptr && std::isfinite(*real) && *real != std::trunc(*real) &&
         std::ranges::count(precise, builtin) == 0;
}

Value function_value(Builtin builtin, std::span<const Value> operands,
                     const Coordinates& coordinates) {
  const Value& first = operands[0];
  switch (builtin) {
    case Builtin::abs:
    case Builtin::fabs:
      return magnitude_of(first);
    case Builtin::min:
    case Builtin::fmin:
      return extreme(true, first, operands[1], coordinates);
    case Builtin::max:
    case Builtin::fmax:
      return extreme(false, first, operands[1], coordinates);
    case Builtin::clamp:
      return extreme(true, extreme(false, first, operands[1], coordinates), operands[2],
                     coordinates);
    case Builtin::clz:
    case Builtin::popcount:
      return within(first.type, {0, static_cast<double>(bits_of(first.type))});
    case Builtin::floor:
    case Builtin::ceil:
    case Builtin::trunc:
    case Builtin::round:
    case Builtin::rint:
      return rounded_to_whole(builtin, first);
    case Builtin::sign:
    case Builtin::step:
      return within(first.type, {builtin == Builtin::step ? 0.0 : -1.0, 1});
    case Builtin::sin:
    case Builtin::cos:
    case Builtin::sinpi:
    case Builtin::cospi:
    case Builtin::tanh:
      return is_finite(first) ? roughly(first.type, {-1, 1}) : anything(first.type);
    case Builtin::sqrt:
    case Builtin::exp:
    case Builtin::exp2:
    case Builtin::log:
    case Builtin::log2:
    case Builtin::log10:
    case Builtin::radians:
      return rising(builtin, first);
    default:
      return info(builtin).signature == Signature::test_of_real ? within(ElementType::int32, {0, 1})
                                                                : anything(first.type);
  }
}

Value conversion_value(const Value& operand, ElementType type) {
  if (!is_integer(type)) {
    return rounded_into(type, operand);
  }
  if (!is_integer(operand.type)) {
    const Value whole = rounded_to_whole(Builtin::trunc, operand);
    return whole.may_be_nan || !exact_range(type).contains(whole.range) ? anything(type)
                                                                        : wrapped_into(type, whole);
  }
  if (operand.congruent && !exact_range(type).contains(operand.range)) {
    return wrapped_into(type, *operand.congruent, true);
  }
  return wrapped_into(type, operand);
}

}  // namespace

Value ideal(Operator op, const Value& left, const Value& right) {
  const bool adds = op == Operator::add;
  const Interval change = adds ? right.range : -right.range;
  Value result{.type = left.type,
               .range = left.range + change,
               .relative = shifted(left, change),
               .affine = combined(left.affine, adds ? 1 : -1, right.affine)};
  if (adds && right.relative && (!left.relative || left.range.width() < right.range.width())) {
    result.relative = shifted(right, left.range);
  }
  if (!adds && left.relative && left.relative->divisor == 1) {
    if (const std::optional<Interval> offset = right.offset_from(left.relative->axis)) {
      const Interval range = meet(result.range, left.relative->offset - *offset);
      result.range = range.is_empty() ? result.range : range;
      result.relative.reset();
    }
  }
  return result;
}

Value after_conversion(const Value& operand, ElementType type) {
  if (operand.type == type) {
    return operand;
  }
  Value result = conversion_value(operand, type);
  if (operand.exact && !result.exact) {
    if (const std::optional<Number> number = converted({*operand.exact, operand.type}, type)) {
      return constant({*number, type});
    }
  }
  return result;
}

Value after(Operator op, const Value& operand) {
  if (is_integer(operand.type)) {
    const std::int64_t from = op == Operator::negate ? 0 : -1;
    return after(Operator::subtract, constant({*converted({from}, operand.type), operand.type}),
                 operand);
  }
  if (operand.exact) {
    return constant({computed(op, operand.type, *operand.exact), operand.type});
  }
  return {.type = operand.type, .range = -operand.range, .may_be_nan = operand.may_be_nan};
}

Value after(Operator op, const Value& left, const Value& right) {
  Value result = is_integer(left.type) ? integer_arithmetic(op, left, right)
                                       : real_arithmetic(op, left, right);
  if (left.exact && right.exact && !result.exact) {
    if (const std::optional<Number> number = computed(op, left.type, *left.exact, *right.exact)) {
      return constant({*number, left.type});
    }
  }
  return result;
}

Value after(Builtin builtin, std::span<const Value> operands, const Coordinates& coordinates) {
  Value result = function_value(builtin, operands, coordinates);
  std::vector<Number> numbers;
  for (const Value& operand : operands) {
    if (operand.exact) {
      numbers.push_back(*operand.exact);
    }
  }
  if (numbers.size() == operands.size() && !result.exact) {
    const TypedNumber number{computed(builtin, operands[0].type, numbers), result.type};
    return may_differ(builtin, number.value) ? roughly(number.type, point(approximate(number)))
                                             : constant(number);
  }
  return result;
}

}  // namespace portune::stencil::abstract
