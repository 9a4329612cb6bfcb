#include "stencil/analysis/value.hpp"

#include <bit>
#include <utility>

namespace portune::stencil::abstract {
namespace {

constexpr double largest_exact = 0x1p53;

/// Unlike ==, it tells the two zeros apart, and finds a NaN equal to itself.
bool same_bits(const std::optional<Number>& one, const std::optional<Number>& other) {
  const auto bits = [](const Number& number) {
    return std::visit([](auto value) { return std::bit_cast<std::uint64_t>(value); }, number);
  };
  return one && other ? bits(*one) == bits(*other) : one.has_value() == other.has_value();
}

Interval whole_range(ElementType type) {
  if (!is_integer(type) || bits_of(type) == 64) {
    return {is_signed(type) ? -infinity : 0, infinity};
  }
  return exact_range(type);
}

Interval extrapolated(Interval before, Interval after) {
  return {after.low < before.low ? -infinity : before.low,
          after.high > before.high ? infinity : before.high};
}

}  // namespace

bool Value::operator==(const Value& other) const {
  return range == other.range && may_be_nan == other.may_be_nan && same_bits(exact, other.exact) &&
         relative == other.relative && affine == other.affine && congruent == other.congruent;
}

std::optional<Interval> Value::offset_from(std::size_t axis) const {
  if (relative && relative->axis == axis && relative->divisor == 1) {
    return relative->offset;
  }
  return std::nullopt;
}

Interval exact_range(ElementType type) {
  const auto count = static_cast<double>(std::uint64_t{1} << (bits_of(type) - 1));
  return meet(is_signed(type) ? Interval{-count, count - 1} : Interval{0, 2 * count - 1},
              {1 - largest_exact, largest_exact - 1});
}

Value anything(ElementType type) {
  return {.type = type, .range = whole_range(type), .may_be_nan = !is_integer(type)};
}

Value within(ElementType type, Interval range) { return settled({.type = type, .range = range}); }

Value constant(const TypedNumber& number) {
  const double near = approximate(number);
  const bool integer = is_integer(number.type);
  Value value = std::isnan(near) || (integer && std::abs(near) >= largest_exact)
                    ? anything(number.type)
                    : within(number.type, point(near));
  value.exact = number.value;
  if (integer && !exact_range(ElementType::int32).contains(near) && !is_signed(number.type)) {
    value.congruent = std::make_shared<Value>(constant({*converted(number, ElementType::int32)}));
  }
  return value;
}

Value coordinate(std::size_t axis, Interval range) {
  return settled({.range = range, .affine = Affine{.factors = {{axis, 1}}}});
}

Value settled(Value value) {
  if (!is_integer(value.type)) {
    return value;
  }
  if (value.affine && value.affine->factors.size() <= 1) {
    const Interval start = point(static_cast<double>(value.affine->constant));
    if (value.affine->factors.empty()) {
      value.range = start;
    } else if (const auto [variable, factor] = *value.affine->factors.begin();
               variable < axis_count && factor == 1) {
      value.relative = {variable, start};
    }
  }
  if (value.range.is_point()) {
    const auto number = static_cast<std::int64_t>(value.range.low);
    value.exact = number;
    if (!value.affine) {
      value.affine = Affine{.constant = number};
    }
  }
  return value;
}

Value settled(Value value, const Coordinates& coordinates) {
  if (value.relative && value.relative->divisor == 1) {
    const Interval range =
        meet(value.range, coordinates.at(value.relative->axis) + value.relative->offset);
    // If it is empty, no pixel is here, and any answer is right.
    value.range = range.is_empty() ? value.range : range;
  }
  return settled(std::move(value));
}

Value joined(const Value& one, const Value& other) {
  Value value{.type = one.type,
              .range = hull(one.range, other.range),
              .may_be_nan = one.may_be_nan || other.may_be_nan,
              .exact = same_bits(one.exact, other.exact) ? one.exact : std::nullopt,
              .affine = one.affine == other.affine ? one.affine : std::nullopt,
              .congruent = one.congruent == other.congruent ? one.congruent : nullptr};
  if (one.relative && other.relative && one.relative->axis == other.relative->axis &&
      one.relative->divisor == other.relative->divisor) {
    value.relative = one.relative;
    value.relative->offset = hull(one.relative->offset, other.relative->offset);
  }
  return value;
}

Value widened(const Value& before, const Value& after) {
  Value value = joined(before, after);
  value.range = meet(extrapolated(before.range, after.range), whole_range(value.type));
  if (value.relative) {
    value.relative->offset = extrapolated(before.relative->offset, after.relative->offset);
  }
  return value;
}

Range including(const std::optional<Range>& range, Interval interval) {
  const Range added{static_cast<std::int64_t>(interval.low),
                    static_cast<std::int64_t>(interval.high)};
  return range ? Range{std::min(range->low, added.low), std::max(range->high, added.high)} : added;
}

std::optional<Affine> combined(const std::optional<Affine>& left, std::int64_t factor,
                               const std::optional<Affine>& right) {
  if (!left || !right) {
    return std::nullopt;
  }
  bool huge = false;
  const auto add = [&](std::int64_t& sum, std::int64_t term) {
    const double result =
        static_cast<double>(sum) + static_cast<double>(factor) * static_cast<double>(term);
    huge = huge || std::abs(result) > 0x1p40;
    sum = huge ? 0 : sum + factor * term;
  };
  Affine sum = *left;
  add(sum.constant, right->constant);
  for (const auto& [variable, term] : right->factors) {
    add(sum.factors[variable], term);
  }
  std::erase_if(sum.factors, [](const auto& entry) { return entry.second == 0; });
  return huge ? std::nullopt : std::optional(std::move(sum));
}

}  // namespace portune::stencil::abstract
