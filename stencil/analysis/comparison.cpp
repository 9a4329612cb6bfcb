#include "stencil/analysis/comparison.hpp"

#include <utility>

namespace portune::stencil::abstract {
namespace {

Operator opposite(Operator op) {
  switch (op) {
    case Operator::less:
      return Operator::greater_equal;
    case Operator::less_equal:
      return Operator::greater;
    case Operator::greater:
      return Operator::less_equal;
    case Operator::greater_equal:
      return Operator::less;
    default:
      return op == Operator::equal ? Operator::not_equal : Operator::equal;
  }
}

/// The part of `left` that can compare so with some of `right`. `gap` is 1 between integers.
Interval part_that_is(Interval left, Operator op, Interval right, double gap) {
  switch (op) {
    case Operator::less:
    case Operator::less_equal:
      return meet(left, {-infinity, right.high - (op == Operator::less ? gap : 0)});
    case Operator::greater:
    case Operator::greater_equal:
      return meet(left, {right.low + (op == Operator::greater ? gap : 0), infinity});
    case Operator::equal:
      return meet(left, right);
    default:
      return {left.low + (right == point(left.low) ? gap : 0),
              left.high - (right == point(left.high) ? gap : 0)};
  }
}

}  // namespace

std::optional<Value> given(const Value& left, Operator op, const Value& right, bool truth) {
  if (left.exact && right.exact) {
    const bool holds = is_true(*computed(op, left.type, *left.exact, *right.exact));
    return holds == truth ? std::optional(left) : std::nullopt;
  }
  // With a NaN, only != holds.
  const bool nan_comes_here = truth == (op == Operator::not_equal);
  if (right.may_be_nan && nan_comes_here) {
    return left;
  }
  op = truth ? op : opposite(op);
  const double gap = is_integer(left.type) ? 1 : 0;
  Value result = left;
  result.may_be_nan = left.may_be_nan && nan_comes_here;
  result.range = part_that_is(left.range, op, right.range, gap);
  if (left.relative && left.relative->divisor == 1) {
    if (const std::optional<Interval> offset = right.offset_from(left.relative->axis)) {
      result.relative->offset = part_that_is(left.relative->offset, op, *offset, gap);
    }
  }
  if (result.range.is_empty() || (result.relative && result.relative->offset.is_empty())) {
    return result.may_be_nan ? std::optional(left) : std::nullopt;
  }
  return settled(std::move(result));
}

}  // namespace portune::stencil::abstract
