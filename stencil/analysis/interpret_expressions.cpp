#include <algorithm>

#include "stencil/analysis/interpreter.hpp"
#include "stencil/analysis/transfer.hpp"

namespace portune::stencil::abstract {

Value Interpreter::evaluate(const Expression& expression) {
  if (!m_state.alive) {
    return anything(expression.type);
  }
  Value value = compute(expression);
  value = settled(std::move(value), m_state.coordinates);
  if (m_state.alive) {
    note(expression, value);
  }
  return value;
}

Value Interpreter::compute(const Expression& expression) {
  using Kind = Expression::Kind;
  const std::vector<Expression>& operands = expression.operands;
  if (is_comparison_or_logical(expression)) {
    return truth_of(expression);
  }
  switch (expression.kind) {
    case Kind::literal:
      return constant({expression.value, expression.type});
    case Kind::variable:
      return read(*expression.variable);
    case Kind::element:
      return read_element(*expression.variable, locate_element(expression));
    case Kind::pixel:
      locate_pixel(expression);
      return anything(expression.type);
    case Kind::conditional:
      return conditional(expression);
    case Kind::assign:
      return assign(expression);
    case Kind::call:
      return call(expression);
    default:
      break;
  }
  std::vector<Value> values;
  values.reserve(operands.size());
  for (const Expression& operand : operands) {
    values.push_back(evaluate(operand));
  }
  switch (expression.kind) {
    case Kind::convert:
      return after_conversion(values[0], expression.type);
    case Kind::unary:
      return after(expression.op, values[0]);
    case Kind::binary:
      return arithmetic(expression, values[0], values[1]);
    default:
      return after(expression.builtin, values, m_state.coordinates);
  }
}

Value Interpreter::arithmetic(const Expression& expression, const Value& left, const Value& right) {
  const Operator op = expression.op;
  if ((op == Operator::divide || op == Operator::remainder) && is_integer(right.type) &&
      right.range == point(0) && m_state.certain) {
    m_stencil.source.refuse(expression.place, "this divides an integer by zero");
  }
  return op == Operator::comma ? right : after(op, left, right);
}

Value Interpreter::truth_of(const Expression& expression) {
  const bool certain = m_state.certain;
  Ways ways = divide(expression);
  const Interval truth{ways.no.alive ? 0.0 : 1.0, ways.yes.alive ? 1.0 : 0.0};
  m_state = std::move(ways.yes);
  merge(m_state, std::move(ways.no));
  m_state.certain = certain;
  return m_state.alive ? within(expression.type, truth) : anything(expression.type);
}

Value Interpreter::conditional(const Expression& expression) {
  const bool certain = m_state.certain;
  Ways ways = divide(expression.operands[0]);
  m_state = std::move(ways.yes);
  m_state.set(result_slot, {evaluate(expression.operands[1])});
  std::swap(m_state, ways.no);
  m_state.set(result_slot, {evaluate(expression.operands[2])});
  merge(m_state, std::move(ways.no));
  m_state.certain = certain;
  return take_result(expression.type);
}

Value Interpreter::assign(const Expression& expression) {
  const Expression& target = expression.operands[0];
  const bool is_pixel = target.kind == Expression::Kind::pixel;
  Interval index = point(0);
  if (is_pixel) {
    locate_pixel(target);
  } else if (target.kind == Expression::Kind::element) {
    index = locate_element(target);
  }
  m_analysis.expressions[target.id].reached = true;
  Value value = evaluate(expression.operands[1]);
  Value old = anything(target.type);
  if (expression.op != Operator::none) {
    old = is_pixel ? old : read_element(*target.variable, index);
    value = after_conversion(arithmetic(expression, after_conversion(old, value.type), value),
                             target.type);
  }
  if (is_pixel) {
    m_state.written.set(argument_index(*target.variable));
  } else {
    write_element(*target.variable, index, value);
  }
  return expression.postfix ? old : value;
}

Value Interpreter::call(const Expression& expression) {
  const Function& function = m_stencil.functions[expression.function];
  const auto is_array = [&](std::size_t i) {
    return m_stencil.variables[function.parameters[i]].shape == Shape::array;
  };
  std::vector<Value> values(expression.operands.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_array(i)) {
      values[i] = evaluate(expression.operands[i]);
    }
  }
  // Only now, as an operand may have called the same helper.
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_array(i)) {
      m_referents[function.parameters[i]] = m_referents[*expression.operands[i].variable];
      m_analysis.expressions[expression.operands[i].id].reached = true;
    } else {
      m_state.set(function.parameters[i], {std::move(values[i])});
    }
  }
  const bool certain = m_state.certain;
  const std::pair jumps(m_jumps, m_returns);
  State outer = std::exchange(m_returned, State());
  std::vector<VariableId> counters = std::exchange(m_counters, {});
  execute(function.body);
  m_counters = std::move(counters);
  merge(m_state, std::exchange(m_returned, std::move(outer)));
  std::tie(m_jumps, m_returns) = jumps;
  m_state.certain = certain;
  leave_scope(function.body);
  for (const VariableId parameter : function.parameters) {
    m_state.variables.erase(parameter);
  }
  return take_result(expression.type);
}

Value Interpreter::take_result(ElementType type) {
  const Cells* cells = m_state.find(result_slot);
  Value result = cells == nullptr ? anything(type) : cells->front();
  m_state.variables.erase(result_slot);
  return result;
}

void Interpreter::note(const Expression& expression, const Value& value) {
  spend(1);
  m_latest[expression.id] = value;
  ExpressionFacts& facts = m_analysis.expressions[expression.id];
  const bool first = !std::exchange(facts.reached, true);
  if (!is_integer(expression.type)) {
    return;
  }
  if (!std::isfinite(value.range.magnitude())) {
    facts.range.reset();
  } else if (first || facts.range) {
    facts.range = including(first ? std::nullopt : facts.range, value.range);
  }
  const bool usable = value.affine && m_forms.is_pure(expression) && is_in_sight(*value.affine);
  if (first && usable) {
    facts.affine = value.affine;
  } else if (!usable || facts.affine != value.affine) {
    facts.affine.reset();
  }
}

bool Interpreter::is_in_sight(const Affine& affine) const {
  return std::ranges::all_of(affine.factors, [&](const auto& term) {
    return term.first < axis_count || std::ranges::count(m_counters, term.first) != 0;
  });
}

}  // namespace portune::stencil::abstract
