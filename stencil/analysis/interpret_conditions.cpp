#include "stencil/analysis/comparison.hpp"
#include "stencil/analysis/interpreter.hpp"
#include "stencil/analysis/transfer.hpp"

namespace portune::stencil::abstract {
namespace {

/// `value`, with what `bound` says of the same number. Nothing if they contradict each other.
std::optional<Value> restricted(const Value& value, const Value& bound) {
  if (value.may_be_nan && bound.may_be_nan) {
    Value result = value;
    result.range = meet(value.range, bound.range);
    return result.range.is_empty() ? value : result;
  }
  return given(value, Operator::equal,
               {.type = bound.type, .range = bound.range, .relative = bound.relative}, true);
}

}  // namespace

Interpreter::Ways Interpreter::divide(const Expression& condition) {
  if (!m_state.alive) {
    return {};
  }
  if (!is_comparison_or_logical(condition)) {
    return divide_by_comparison(condition, Operator::not_equal, nullptr);
  }
  Ways ways =
      is_comparison(condition.op)
          ? divide_by_comparison(condition.operands[0], condition.op, &condition.operands[1])
          : divide_logical(condition);
  if (ways.yes.alive || ways.no.alive) {
    note(condition,
         within(condition.type, {ways.no.alive ? 0.0 : 1.0, ways.yes.alive ? 1.0 : 0.0}));
  }
  return ways;
}

Interpreter::Ways Interpreter::divide_logical(const Expression& condition) {
  Ways first = divide(condition.operands[0]);
  if (condition.op == Operator::logical_not) {
    return {std::move(first.no), std::move(first.yes)};
  }
  const bool both = condition.op == Operator::logical_and;
  m_state = std::move(both ? first.yes : first.no);
  Ways second = divide(condition.operands[1]);
  merge(both ? second.no : second.yes, std::move(both ? first.no : first.yes));
  return second;
}

Interpreter::Ways Interpreter::divide_by_comparison(const Expression& left, Operator op,
                                                    const Expression* right) {
  const Value a = evaluate(left);
  const Value b =
      right == nullptr ? after_conversion(constant({std::int64_t{0}}), a.type) : evaluate(*right);
  const bool pure = m_forms.is_pure(left) && (right == nullptr || m_forms.is_pure(*right));
  const auto where = [&](bool truth) {
    const std::optional<Value> new_a = given(a, op, b, truth);
    const std::optional<Value> new_b = given(b, mirrored(op), a, truth);
    State state = new_a && new_b ? copy_of_state() : State();
    if (state.alive && pure) {
      narrow(state, left, *new_a);
      if (right != nullptr) {
        narrow(state, *right, *new_b);
      }
    }
    return state;
  };
  Ways ways{where(true), where(false)};
  if (ways.yes.alive && ways.no.alive) {
    ways.yes.certain = ways.no.certain = false;
  }
  m_state = State();
  return ways;
}

void Interpreter::narrow(State& state, const Expression& expression, const Value& value) {
  using Kind = Expression::Kind;
  const std::optional<Value> known = restricted(m_latest[expression.id], value);
  if (!known) {
    state.alive = false;
  }
  if (!known || *known == m_latest[expression.id]) {
    return;
  }
  spend(1);
  if (known->relative && known->relative->divisor == 1 && !known->may_be_nan) {
    Interval& here = state.coordinates.at(known->relative->axis);
    const Interval possible = known->range - known->relative->offset;
    here = meet(here, {std::ceil(possible.low), std::floor(possible.high)});
    state.alive = state.alive && !here.is_empty();
  }
  if (expression.kind == Kind::variable && *expression.variable >= axis_count) {
    state.set(*expression.variable, {*known});
  }
  if (expression.operands.empty() || !is_integer(expression.type) ||
      !is_integer(expression.operands[0].type)) {
    return;
  }
  const Expression& first = expression.operands[0];
  const Value& a = m_latest[first.id];
  const Interval no_wrap = exact_range(expression.type);
  if (expression.kind == Kind::convert && no_wrap.contains(a.range)) {
    narrow(state, first, *known);
  } else if (expression.kind == Kind::builtin && expression.builtin == Builtin::abs &&
             no_wrap.contains(absolute(a.range))) {
    narrow(state, first, {.range = {-known->range.high, known->range.high}});
  } else if (expression.kind == Kind::binary &&
             (expression.op == Operator::add || expression.op == Operator::subtract)) {
    const Value& b = m_latest[expression.operands[1].id];
    if (no_wrap.contains(ideal(expression.op, a, b).range)) {
      const bool adds = expression.op == Operator::add;
      narrow(state, first, ideal(adds ? Operator::subtract : Operator::add, *known, b));
      narrow(state, expression.operands[1],
             adds ? ideal(Operator::subtract, *known, a) : ideal(Operator::subtract, a, *known));
    }
  }
}

}  // namespace portune::stencil::abstract
