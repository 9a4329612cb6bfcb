#include "stencil/codegen/expression_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::codegen {
namespace {

/// What comparing two vectors of that type gives, and what can choose between them.
ElementType mask_type(ElementType type) {
  constexpr std::array by_size = {ElementType::int8, ElementType::int16, ElementType::int32,
                                  ElementType::int64};
  return by_size.at(static_cast<std::size_t>(std::countr_zero(size_of(type))));
}

/// Whether it gives 0 or 1 as a scalar, and 0 or -1 as a vector.
bool is_test(const Expression& expression) {
  if (expression.kind == Expression::Kind::builtin) {
    return info(expression.builtin).signature == Signature::test_of_real;
  }
  return is_comparison_or_logical(expression);
}

/// In PoCL 3.1, the lanes of doubles disturb each other in some of these, and may hang them.
bool is_unsafe_on_vectors(const Expression& builtin) {
  constexpr std::array functions = {Builtin::atan2, Builtin::fmod, Builtin::hypot, Builtin::pow,
                                    Builtin::remainder};
  return builtin.type == ElementType::float64 && std::ranges::count(functions, builtin.builtin) > 0;
}

bool is_small(const Analysis& analysis, const Expression& operand, std::int64_t limit) {
  if (bits_of(operand.type) < 32) {
    return limit >= std::int64_t{1} << bits_of(operand.type);
  }
  const auto& range = analysis.of(operand).range;
  return analysis.of(operand).reached && range && range->low > -limit && range->high < limit;
}

}  // namespace

Spread ExpressionWriter::spread(const Expression& expression) const {
  return m_draft.lanes.of(expression).spread;
}

bool ExpressionWriter::is_mixed(const Expression& expression) const {
  return spread(expression) == Spread::mixed;
}

// A stencil's signed integers wrap, and its divisions never trap. In OpenCL C, only vectors wrap.
ExpressionWriter::Guard ExpressionWriter::guard_for(const Expression& operation) const {
  const Analysis& analysis = m_draft.design.analysis;
  const Expression& last = operation.operands.back();
  if (!is_integer(last.type)) {
    return Guard::none;
  }
  if (operation.op == Operator::divide || operation.op == Operator::remainder) {
    const auto& range = analysis.of(last).range;
    const bool is_vouched_for = last.kind == Expression::Kind::literal ||
                                (!is_mixed(operation) && !m_draft.lanes.of(operation).speculative);
    return is_vouched_for && analysis.of(last).reached && range && range->low > 0 ? Guard::none
                                                                                  : Guard::divisor;
  }
  const bool multiplies = operation.op == Operator::multiply;
  const bool may_overflow = multiplies || operation.op == Operator::add ||
                            operation.op == Operator::subtract || operation.op == Operator::negate;
  if (!may_overflow || !is_signed(last.type) || is_mixed(operation)) {
    return Guard::none;
  }
  const std::int64_t limit = std::int64_t{1} << (multiplies ? 15 : 30);
  const auto is_safe = [&](const Expression& operand) {
    return is_small(analysis, operand, limit);
  };
  return std::ranges::all_of(operation.operands, is_safe) ? Guard::none : Guard::wrap;
}

Code ExpressionWriter::value(const Expression& expression, bool as_vector) {
  Code code = natural(expression);
  if (!as_vector || is_mixed(expression)) {
    return code;
  }
  return spread(expression) == Spread::ramp ? infix(code, Operator::add, {"LANES"})
                                            : splat(code, expression.type);
}

Code ExpressionWriter::effect(const Expression& expression, bool cannot_overflow) {
  if (expression.kind == Expression::Kind::assign) {
    return assignment(expression, false, cannot_overflow);
  }
  if (expression.kind == Expression::Kind::binary && expression.op == Operator::comma) {
    return infix(effect(expression.operands[0]), Operator::comma, effect(expression.operands[1]));
  }
  return natural(expression);
}

Code ExpressionWriter::truth(const Expression& expression) {
  const Code code = natural(expression);
  return is_integer(expression.type) ? code : infix(code, Operator::not_equal, {"0"});
}

Code ExpressionWriter::mask(const Expression& expression) {
  if (spread(expression) == Spread::same) {
    return splat(chosen(truth(expression), {"-1"}, {"0"}), ElementType::int32);
  }
  if (!is_test(expression)) {
    const Code zero = splat({"0"}, expression.type);
    return test_as_mask(infix(value(expression, true), Operator::not_equal, zero), expression.type);
  }
  const Expression& first = expression.operands.front();
  const Expression& last = expression.operands.back();
  if (expression.kind == Expression::Kind::builtin) {
    return test_as_mask(builtin(expression), first.type);
  }
  if (expression.op == Operator::logical_not) {
    return prefixed(Operator::complement, mask(first));
  }
  if (expression.op != Operator::logical_and && expression.op != Operator::logical_or) {
    return test_as_mask(infix(operand(first, expression), expression.op, operand(last, expression)),
                        first.type);
  }
  const bool needs_both = expression.op == Operator::logical_and;
  if (spread(first) == Spread::same) {
    return needs_both ? chosen(truth(first), mask(last), splat({"0"}, ElementType::int32))
                      : chosen(truth(first), splat({"-1"}, ElementType::int32), mask(last));
  }
  if (may_have_effects(first)) {
    // Unlike `&&`, `&` does not finish its first operand first.
    const Code held = temporary("holds", ElementType::int32, true);
    return infix(assigned(held, Operator::none, mask(first)), Operator::comma,
                 infix(held, needs_both ? Operator::bit_and : Operator::bit_or, mask(last)));
  }
  return infix(mask(first), needs_both ? Operator::bit_and : Operator::bit_or, mask(last));
}

Code ExpressionWriter::test_as_mask(const Code& test, ElementType operands) {
  return retyped(test, mask_type(operands), ElementType::int32, true);
}

Code ExpressionWriter::splat(const Code& scalar, ElementType type) {
  // The inner parentheses keep a comma from making a list of lanes.
  return {fmt::format("({})({})", m_draft.needs.vocabulary.type(type, true), scalar.listed()),
          Precedence::prefix};
}

Code ExpressionWriter::blend(const Code& mask, const Code& then, const Code& otherwise,
                             ElementType type) {
  return chosen(retyped(mask, ElementType::int32, mask_type(type), true), then, otherwise);
}

Code ExpressionWriter::natural(const Expression& expression) {
  if (is_test(expression) && is_mixed(expression)) {
    return prefixed(Operator::negate, mask(expression));
  }
  const std::vector<Expression>& operands = expression.operands;
  const bool is_vector = is_mixed(expression);
  switch (expression.kind) {
    case Expression::Kind::literal:
      return expression.variable &&
                     m_draft.design.stencil.variables[*expression.variable].type == expression.type
                 ? name(*expression.variable)
                 : literal_code(expression.value, expression.type);
    case Expression::Kind::variable:
      return name(*expression.variable);
    case Expression::Kind::element:
      return element(expression);
    case Expression::Kind::pixel:
      return pixel(expression);
    case Expression::Kind::convert:
      return conversion(expression);
    case Expression::Kind::conditional: {
      const bool is_uniform = spread(operands[0]) == Spread::same;
      const Code condition = is_uniform ? truth(operands[0]) : mask(operands[0]);
      const Code then = value(operands[1], is_vector);
      const Code otherwise = value(operands[2], is_vector);
      return is_uniform ? chosen(condition, then, otherwise)
                        : blend(condition, then, otherwise, expression.type);
    }
    case Expression::Kind::assign:
      return assignment(expression, true, false);
    case Expression::Kind::builtin:
      return builtin(expression);
    case Expression::Kind::call:
      return call(expression);
    default:
      return operation(expression);
  }
}

Code ExpressionWriter::name(VariableId id) {
  const Storage storage = m_draft.design.stencil.variables[id].storage;
  if (storage == Storage::constant || !m_draft.design.is_passed(id)) {
    m_draft.needs.constants.insert(id);
  } else if (storage == Storage::coordinate) {
    m_draft.coordinates.insert(id);
  }
  return {m_draft.variable_names[id]};
}

Code ExpressionWriter::temporary(std::string_view wanted, ElementType type, bool is_vector) {
  std::string claimed = m_draft.names.claim(wanted);
  m_draft.temporaries.push_back(m_draft.needs.vocabulary.type(type, is_vector) + " " + claimed);
  return {std::move(claimed)};
}

Code ExpressionWriter::retyped(const Code& code, ElementType from, ElementType to, bool is_vector) {
  if (from == to) {
    return code;
  }
  return is_vector ? called(m_draft.needs.vocabulary.conversion(to), {code})
                   : cast(spelling(to), code);
}

Code ExpressionWriter::conversion(const Expression& expression) {
  const Expression& source = expression.operands[0];
  // A device might round differently from the analysis, which has drawn conclusions from this.
  if (const ExpressionFacts& facts = m_draft.design.analysis.of(expression);
      !is_integer(source.type) && is_integer(expression.type) && facts.reached && facts.range &&
      facts.range->low == facts.range->high) {
    const Code known = literal_code(facts.range->low, expression.type);
    const Code code = is_mixed(expression) ? splat(known, expression.type) : known;
    return may_have_effects(source) ? infix(effect(source), Operator::comma, code) : code;
  }
  return retyped(value(source, is_mixed(expression)), source.type, expression.type,
                 is_mixed(expression));
}

/// Beside a vector, OpenCL widens a scalar of a promoted type by itself.
Code ExpressionWriter::operand(const Expression& part, const Expression& expression) {
  const bool is_widened = spread(part) == Spread::same && size_of(part.type) >= 4 &&
                          expression.op != Operator::shift_left &&
                          expression.op != Operator::shift_right;
  return value(part, is_mixed(expression) && !is_widened);
}

Code ExpressionWriter::operation(const Expression& expression) {
  const Expression& first = expression.operands.front();
  const Expression& last = expression.operands.back();
  const Operator op = expression.op;
  switch (op) {
    case Operator::comma:
      return infix(effect(first), op, natural(last));
    case Operator::logical_not:
      return prefixed(op, truth(first));
    case Operator::logical_and:
    case Operator::logical_or:
      return infix(truth(first), op, truth(last));
    default:
      break;
  }
  const Guard guard = guard_for(expression);
  const bool is_vector = is_mixed(expression);
  if (guard == Guard::wrap) {
    return cast(spelling(expression.type), as_unsigned(expression));
  }
  if (guard == Guard::divisor) {
    return called(m_draft.needs.vocabulary.division(op, expression.type, is_vector),
                  {value(first, is_vector), value(last, is_vector)});
  }
  return expression.kind == Expression::Kind::unary
             ? prefixed(op, value(first, is_vector))
             : infix(operand(first, expression), op, operand(last, expression));
}

/// A signed scalar's bits. A chain of operations that may wrap needs only one cast back.
Code ExpressionWriter::as_unsigned(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (expression.kind == Expression::Kind::unary && guard_for(expression) == Guard::wrap) {
    return prefixed(expression.op, as_unsigned(operands[0]));
  }
  if (expression.kind == Expression::Kind::binary && guard_for(expression) == Guard::wrap) {
    return infix(as_unsigned(operands[0]), expression.op, as_unsigned(operands[1]));
  }
  const bool widens = expression.kind == Expression::Kind::convert &&
                      is_integer(operands[0].type) &&
                      size_of(operands[0].type) < size_of(expression.type);
  return cast(spelling(unsigned_type(expression.type)), natural(widens ? operands[0] : expression));
}

Code ExpressionWriter::builtin(const Expression& expression) {
  const bool is_vector = is_mixed(expression);
  std::vector<Code> arguments;
  for (const Expression& argument : expression.operands) {
    // C promotes what is narrower than an int, and would choose another overload.
    const bool is_narrow = !is_vector && size_of(argument.type) < 4;
    const Code code = value(argument, is_vector);
    arguments.push_back(is_narrow ? cast(spelling(argument.type), code) : code);
  }
  Vocabulary& vocabulary = m_draft.needs.vocabulary;
  if (const Expression& last = expression.operands.back(); expression.builtin == Builtin::pow &&
                                                           last.kind == Expression::Kind::literal &&
                                                           last.value == Number(2.0)) {
    return called(vocabulary.square(expression.type, is_vector), {arguments[0]});
  }
  if (is_vector && is_unsafe_on_vectors(expression)) {
    return called(vocabulary.lanewise(expression.builtin, expression.type), arguments);
  }
  Code result = called(info(expression.builtin).name, arguments);
  if (expression.builtin != Builtin::abs) {
    return result;
  }
  return retyped(result, unsigned_type(expression.type), expression.type, is_vector);
}

Code ExpressionWriter::call(const Expression& expression) {
  const Design& design = m_draft.design;
  const Usage& usage = design.usage[expression.function];
  std::vector<Code> arguments;
  if (usage.needs_place) {
    arguments.push_back({"item"});
  }
  for (const VariableId id : usage.arguments) {
    if (design.is_passed(id)) {
      arguments.push_back(name(id));
    }
  }
  if (m_draft.lanes.functions[expression.function].takes_mask) {
    arguments.push_back(m_draft.mask.empty() ? splat({"-1"}, ElementType::int32)
                                             : Code{m_draft.mask});
  }
  const std::vector<VariableId>& parameters =
      design.stencil.functions[expression.function].parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    arguments.push_back(
        value(expression.operands[i], m_draft.lanes.variables[parameters[i]] == Spread::mixed));
  }
  return called(design.function_names[expression.function], arguments);
}

}  // namespace portune::stencil::codegen
