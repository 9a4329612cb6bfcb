// The half of the Interpreter that evaluates expressions.
#include <algorithm>

#include "stencil/evaluation/functions.hpp"
#include "stencil/evaluation/interpreter.hpp"
#include "stencil/evaluation/operators.hpp"

namespace portune::stencil::host {

Lanes& Interpreter::value_of(const Expression& expression, const Mask& active) {
  using Kind = Expression::Kind;
  Lanes& result = m_slots[expression.id].result;
  const Site site = site_of(expression, active);
  const auto operand = [&]() -> Lanes& { return value_of(expression.operands.front(), active); };
  switch (expression.kind) {
    case Kind::literal:
      break;
    case Kind::variable:
      return m_variables.scalar(*expression.variable);
    case Kind::element:
      m_variables.load_element(site, *expression.variable, operand(), result);
      break;
    case Kind::pixel:
      return pixel(expression, active);
    case Kind::convert:
      convert(site, operand(), expression.type, result);
      break;
    case Kind::unary:
      if (expression.op == Operator::logical_not) {
        return logical(expression, active);
      }
      apply_unary(site, expression.op, operand(), result);
      break;
    case Kind::binary:
      return binary(expression, active);
    case Kind::conditional:
      return conditional(expression, active);
    case Kind::assign:
      return assignment(expression, active);
    case Kind::builtin:
      return builtin(expression, active);
    case Kind::call:
      return call(expression, active);
  }
  return result;
}

Mask Interpreter::where(const Expression& condition, Mask& lanes) {
  return lanes.empty() ? Mask() : extract_true(*m_pass, value_of(condition, lanes), lanes);
}

Lanes& Interpreter::pixel(const Expression& expression, const Mask& active) {
  // In two dimensions, idz is 0.
  std::array<Lanes*, axis_count> at = {nullptr, nullptr, &m_variables.scalar(2)};
  for (std::size_t axis = 0; axis < expression.operands.size(); ++axis) {
    at[axis] = &value_of(expression.operands[axis], active);
  }
  const VariableId image = *expression.variable;
  if (m_stencil.arguments[argument_index(image)].written) {
    return m_variables.scalar(image);
  }
  Lanes& result = m_slots[expression.id].result;
  read_pixels(*m_pass, m_variables.image(image), at, result);
  return result;
}

Lanes& Interpreter::binary(const Expression& expression, const Mask& active) {
  if (expression.op == Operator::logical_and || expression.op == Operator::logical_or) {
    return logical(expression, active);
  }
  Lanes& left = value_of(expression.operands[0], active);
  Lanes& right = value_of(expression.operands[1], active);
  if (expression.op == Operator::comma) {
    return right;
  }
  Lanes& result = m_slots[expression.id].result;
  apply_binary(site_of(expression, active), expression.op, left, right, result);
  return result;
}

Lanes& Interpreter::logical(const Expression& expression, const Mask& active) {
  Mask failing = active;
  Mask holding = where(expression.operands[0], failing);
  if (expression.op == Operator::logical_not) {
    holding = failing;
  } else if (expression.op == Operator::logical_and) {
    holding = where(expression.operands[1], holding);
  } else {
    Mask rescued = where(expression.operands[1], failing);
    holding.absorb(rescued);
  }
  Lanes& result = m_slots[expression.id].result;
  if (holding.empty() || holding.count() == active.count()) {
    result.set(ElementType::int32, std::int64_t{holding.empty() ? 0 : 1});
    return result;
  }
  auto* truths = result.overwrite<std::int32_t>(ElementType::int32, false);
  for (std::size_t lane = 0; lane < m_pass->run().length; ++lane) {
    truths[lane] = holding.has(lane) ? 1 : 0;
  }
  return result;
}

Lanes& Interpreter::conditional(const Expression& expression, const Mask& active) {
  Mask otherwise = active;
  const Mask then = where(expression.operands[0], otherwise);
  if (then.empty() || otherwise.empty()) {
    return value_of(expression.operands[then.empty() ? 2 : 1], active);
  }
  Lanes& result = m_slots[expression.id].result;
  result.assign(value_of(expression.operands[1], then));
  result.assign(value_of(expression.operands[2], otherwise), otherwise);
  return result;
}

Lanes& Interpreter::assignment(const Expression& expression, const Mask& active) {
  const Expression& target = expression.operands[0];
  const VariableId variable = *target.variable;
  const Site site = site_of(expression, active);
  Slots& slots = m_slots[expression.id];

  Lanes* value = &value_of(expression.operands[1], active);
  const bool is_element = target.kind == Expression::Kind::element;
  Lanes& index_or_old = value_of(is_element ? target.operands.front() : target, active);
  if (expression.op != Operator::none) {
    if (is_element) {
      m_variables.load_element(site_of(target, active), variable, index_or_old, slots.old);
    } else if (expression.postfix) {
      slots.old.assign(index_or_old);
    }
    const auto as_type = [&](Lanes& lanes, ElementType type, Lanes& converted) -> Lanes& {
      if (lanes.type() == type) {
        return lanes;
      }
      convert(site, lanes, type, converted);
      return converted;
    };
    Lanes& old = as_type(is_element ? slots.old : index_or_old, value->type(), slots.widened);
    apply_binary(site, expression.op, old, *value, slots.combined);
    value = &as_type(slots.combined, expression.type, slots.result);
  }
  if (is_element) {
    m_variables.store_element(site_of(target, active), variable, index_or_old, *value);
  } else {
    m_variables.store(variable, 0, *value, active);
  }
  return expression.postfix ? slots.old : *value;
}

Lanes& Interpreter::builtin(const Expression& expression, const Mask& active) {
  BuiltinOperands operands{};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool given = i < expression.operands.size();
    operands[i] = given ? &value_of(expression.operands[i], active) : operands[0];
  }
  Lanes& result = m_slots[expression.id].result;
  apply_builtin(site_of(expression, active), expression.builtin, operands, result);
  return result;
}

Lanes& Interpreter::call(const Expression& expression, const Mask& active) {
  const Function& function = m_stencil.functions[expression.function];
  const auto is_array = [&](std::size_t i) {
    return m_stencil.variables[function.parameters[i]].shape == Shape::array;
  };
  // An operand may call the same function, so no parameter is set before all are known.
  std::vector<Lanes*> values(function.parameters.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = is_array(i) ? nullptr : &value_of(expression.operands[i], active);
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_array(i)) {
      m_variables.refer(function.parameters[i], *expression.operands[i].variable);
    } else {
      m_variables.declare(function.parameters[i], active);
      m_variables.store(function.parameters[i], 0, *values[i], active);
    }
  }
  Lanes& result = m_slots[expression.id].result;
  result.set(function.result.value_or(ElementType::int32), std::int64_t{0});
  Mask inside = active;
  run(function.body, inside, {.result = &result, .callers = active.count()});
  return result;
}

}  // namespace portune::stencil::host
