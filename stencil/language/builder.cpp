#include "stencil/language/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace {

/// Devices differ on a real that is outside its new type. By way of a wider one they all wrap.
ElementType first_step(ElementType from, ElementType to) {
  if (is_integer(from) || !is_integer(to)) {
    return to;
  }
  return to == ElementType::uint32 ? ElementType::int64 : promoted(to);
}

}  // namespace

void Builder::count(std::size_t parts, Place place) {
  m_size += parts;
  if (m_size > limits::size) {
    m_source.refuse(place, fmt::format("the stencil is too large: with its helpers inlined, it has "
                                       "more than {} operations and elements",
                                       limits::size));
  }
}

Expression Builder::node(Expression::Kind kind, ElementType type, Place place,
                         std::vector<Expression> operands) {
  count(1, place);
  return {.kind = kind, .type = type, .place = place, .operands = std::move(operands)};
}

Expression Builder::literal(const TypedNumber& number, Place place) {
  Expression result = node(Expression::Kind::literal, number.type, place);
  result.value = number.value;
  return result;
}

Expression Builder::integer(std::int64_t value, Place place) {
  return literal({value, ElementType::int32}, place);
}

Expression Builder::copy(const Expression& expression) {
  for_each_expression(expression, [&](const Expression& part) { count(1, part.place); });
  return expression;
}

Expression Builder::convert(Expression operand, ElementType type) {
  if (operand.type == type) {
    return operand;
  }
  if (const ElementType first = first_step(operand.type, type); first != type) {
    return convert(convert(std::move(operand), first), type);
  }
  const Place place = operand.place;
  if (is_literal(operand)) {
    if (const std::optional<Number> value = converted({operand.value, operand.type}, type)) {
      return {.type = type, .place = place, .value = *value};
    }
  }
  return node(Expression::Kind::convert, type, place, operand_list(std::move(operand)));
}

Expression Builder::truth(Expression operand) {
  const Place place = operand.place;
  if (!is_comparison_or_logical(operand)) {
    operand = binary(Operator::not_equal, std::move(operand), integer(0, place), place);
  }
  return convert(std::move(operand), ElementType::uint8);
}

Expression Builder::unary(Operator op, Expression operand, Place place) {
  if (op != Operator::logical_not) {
    const ElementType type = working_type(op, operand.type, operand.type, place);
    operand = convert(std::move(operand), type);
  }
  if (op == Operator::none) {
    return operand;
  }
  const ElementType type = op == Operator::logical_not ? ElementType::int32 : operand.type;
  if (is_literal(operand)) {
    return {.type = type, .place = place, .value = computed(op, operand.type, operand.value)};
  }
  Expression result = node(Expression::Kind::unary, type, place, operand_list(std::move(operand)));
  result.op = op;
  return result;
}

ElementType Builder::working_type(Operator op, ElementType left, ElementType right,
                                  Place place) const {
  const bool needs_integers =
      op == Operator::complement || (op >= Operator::remainder && op <= Operator::bit_xor);
  if (needs_integers && !is_integer(common_type(left, right))) {
    m_source.refuse(place, fmt::format("'{}' needs integers, not a {}{}", spelling(op),
                                       spelling(common_type(left, right)),
                                       op == Operator::remainder ? ": use fmod" : ""));
  }
  const bool shifts = op == Operator::shift_left || op == Operator::shift_right;
  return shifts ? promoted(left) : common_type(left, right);
}

Expression Builder::binary(Operator op, Expression left, Expression right, Place place) {
  ElementType type = op == Operator::comma ? right.type : ElementType::int32;
  if (op == Operator::logical_and || op == Operator::logical_or) {
    if (is_literal(left) && is_true(left.value) == (op == Operator::logical_or)) {
      return integer(op == Operator::logical_or ? 1 : 0, place);
    }
  } else if (op != Operator::comma) {
    const ElementType working = working_type(op, left.type, right.type, place);
    left = convert(std::move(left), working);
    right = convert(std::move(right), working);
    type = is_comparison(op) ? type : working;
  }
  if (is_literal(left) && is_literal(right)) {
    if (const std::optional<Number> value = computed(op, left.type, left.value, right.value)) {
      return {.type = type, .place = place, .value = *value};
    }
  }
  Expression result =
      node(Expression::Kind::binary, type, place, operand_list(std::move(left), std::move(right)));
  result.op = op;
  return result;
}

Expression Builder::conditional(Expression condition, Expression chosen, Expression other,
                                Place place) {
  const ElementType type = common_type(chosen.type, other.type);
  if (is_literal(condition)) {
    return convert(std::move(is_true(condition.value) ? chosen : other), type);
  }
  return node(Expression::Kind::conditional, type, place,
              operand_list(std::move(condition), convert(std::move(chosen), type),
                           convert(std::move(other), type)));
}

Expression Builder::builtin(Builtin builtin, ElementType type, std::vector<Expression> operands,
                            Place place) {
  const Signature signature = info(builtin).signature;
  std::vector<Number> known;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const bool exponent = signature == Signature::real_and_exponent && i == 1;
    operands[i] = convert(std::move(operands[i]), exponent ? ElementType::int32 : type);
    if (is_literal(operands[i])) {
      known.push_back(operands[i].value);
    }
  }
  const ElementType result_type = signature == Signature::test_of_real ? ElementType::int32 : type;
  if (known.size() == operands.size()) {
    return {.type = result_type, .place = place, .value = computed(builtin, type, known)};
  }
  Expression result = node(Expression::Kind::builtin, result_type, place, std::move(operands));
  result.builtin = builtin;
  return result;
}

Expression Builder::assign(Operator op, Expression target, bool boolean, Expression value,
                           Place place) {
  const ElementType type = target.type;
  const ElementType working =
      op == Operator::none ? type : working_type(op, type, value.type, place);
  // The way back from `working` must be one plain conversion, or else it is written out.
  if (op != Operator::none && (boolean || first_step(working, type) != type)) {
    if (!may_have_effects(target)) {
      Expression result = binary(op, copy(target), std::move(value), place);
      return assign(Operator::none, std::move(target), boolean, std::move(result), place);
    }
    if (boolean) {
      m_source.refuse(place, "compute the index of this bool in a statement of its own");
    }
  }
  value = boolean ? truth(std::move(value)) : convert(std::move(value), working);
  Expression result = node(Expression::Kind::assign, type, place,
                           operand_list(std::move(target), std::move(value)));
  result.op = op;
  return result;
}

}  // namespace portune::stencil
