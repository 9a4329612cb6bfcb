#include "stencil/codegen/expression_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "stencil/language/arithmetic.hpp"

namespace portune::stencil::codegen {
namespace {

using NodeKind = Expression::Kind;

Code integer_code(std::int64_t number) { return literal_code(number, ElementType::int32); }

/// What comparing two vectors of that type gives, and what can choose between them.
ElementType mask_type(ElementType type) {
  constexpr std::array by_size = {ElementType::int8, ElementType::int16, ElementType::int32,
                                  ElementType::int64};
  return by_size.at(static_cast<std::size_t>(std::countr_zero(size_of(type))));
}

/// Whether it gives 0 or 1 as a scalar, and 0 or -1 as a vector.
bool is_test(const Expression& expression) {
  if (expression.kind == NodeKind::builtin) {
    return info(expression.builtin).signature == Signature::test_of_real;
  }
  return (expression.kind == NodeKind::unary || expression.kind == NodeKind::binary) &&
         expression.op >= Operator::less && expression.op != Operator::comma;
}

bool may_have_effects(const Expression& whole) {
  bool found = false;
  for_each_expression(whole, [&](const Expression& expression) {
    found |= expression.kind == NodeKind::assign || expression.kind == NodeKind::call;
  });
  return found;
}

/// Whether it is `idx`, `idx + 1` or the like, and so has one offset wherever it is evaluated.
bool is_fixed_offset(const Expression& index, std::size_t axis) {
  if (index.kind == NodeKind::variable) {
    return index.variable == axis;
  }
  return index.kind == NodeKind::binary &&
         (index.op == Operator::add || index.op == Operator::subtract) &&
         index.operands[1].kind == NodeKind::literal && is_fixed_offset(index.operands[0], axis);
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
    const bool is_vouched_for = last.kind == NodeKind::literal ||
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
  if (expression.kind == NodeKind::assign) {
    return assignment(expression, false, cannot_overflow);
  }
  if (expression.kind == NodeKind::binary && expression.op == Operator::comma) {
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
  if (expression.kind == NodeKind::builtin) {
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
    case NodeKind::literal:
      return expression.variable &&
                     m_draft.design.stencil.variables[*expression.variable].type == expression.type
                 ? name(*expression.variable)
                 : literal_code(expression.value, expression.type);
    case NodeKind::variable:
      return name(*expression.variable);
    case NodeKind::element:
      return element(expression);
    case NodeKind::pixel:
      return pixel(expression);
    case NodeKind::convert:
      return conversion(expression);
    case NodeKind::conditional: {
      const bool is_uniform = spread(operands[0]) == Spread::same;
      const Code condition = is_uniform ? truth(operands[0]) : mask(operands[0]);
      const Code then = value(operands[1], is_vector);
      const Code otherwise = value(operands[2], is_vector);
      return is_uniform ? chosen(condition, then, otherwise)
                        : blend(condition, then, otherwise, expression.type);
    }
    case NodeKind::assign:
      return assignment(expression, true, false);
    case NodeKind::builtin:
      return builtin(expression);
    case NodeKind::call:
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
Code ExpressionWriter::operand(const Expression& expression, const Expression& whole) {
  const bool is_widened = spread(expression) == Spread::same && size_of(expression.type) >= 4 &&
                          whole.op != Operator::shift_left && whole.op != Operator::shift_right;
  return value(expression, is_mixed(whole) && !is_widened);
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
  return expression.kind == NodeKind::unary
             ? prefixed(op, value(first, is_vector))
             : infix(operand(first, expression), op, operand(last, expression));
}

/// A signed scalar's bits. A chain of operations that may wrap needs only one cast back.
Code ExpressionWriter::as_unsigned(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (expression.kind == NodeKind::unary && guard_for(expression) == Guard::wrap) {
    return prefixed(expression.op, as_unsigned(operands[0]));
  }
  if (expression.kind == NodeKind::binary && guard_for(expression) == Guard::wrap) {
    return infix(as_unsigned(operands[0]), expression.op, as_unsigned(operands[1]));
  }
  const bool widens = expression.kind == NodeKind::convert && is_integer(operands[0].type) &&
                      size_of(operands[0].type) < size_of(expression.type);
  return cast(spelling(unsigned_type(expression.type)), natural(widens ? operands[0] : expression));
}

Code ExpressionWriter::index(const Expression& element) {
  const Design& design = m_draft.design;
  const Expression& position = element.operands[0];
  const ExpressionFacts& facts = design.analysis.of(element);
  const bool is_vouched_for =
      position.kind == NodeKind::literal || !m_draft.lanes.of(element).speculative;
  if (is_vouched_for && facts.reached && !facts.needs_clamp) {
    return natural(position);
  }
  return called("clamped",
                {natural(position), {"0"}, integer_code(design.length_of(*element.variable) - 1)});
}

Code ExpressionWriter::element(const Expression& expression) {
  const VariableId id = *expression.variable;
  if (spread(expression.operands[0]) == Spread::same) {
    return {fmt::format("{}[{}]", name(id).text, index(expression).listed())};
  }
  m_draft.needs.gathered.insert(id);
  return called(m_draft.design.gather_names.at(id),
                {name(id), value(expression.operands[0], true)});
}

Code ExpressionWriter::coordinate(const Expression& pixel, std::size_t axis) {
  const std::size_t argument = argument_index(*pixel.variable);
  const Expression& position = pixel.operands[axis];
  if (!m_draft.design.arguments[argument].is_near || !m_draft.lanes.of(pixel).speculative ||
      is_fixed_offset(position, axis)) {
    return natural(position);
  }
  // With no lane at work, it could stray from the footprint, and nothing else checks it.
  const auto [before, after] = m_draft.design.reach(argument, axis);
  const Code offset = infix(natural(position), Operator::subtract, name(axis));
  return infix(name(axis), Operator::add,
               called("clamped", {offset, integer_code(-before), integer_code(after)}));
}

Code ExpressionWriter::pixel(const Expression& expression) {
  const Design& design = m_draft.design;
  const VariableId id = *expression.variable;
  const std::vector<Expression>& position = expression.operands;
  if (design.stencil.arguments[argument_index(id)].written) {
    return {"*" + name(id).text, Precedence::prefix};
  }
  if (!design.analysis.of(expression).reached) {
    return is_mixed(expression) ? splat({"0"}, expression.type)
                                : cast(spelling(expression.type), {"0"});
  }
  const auto is_same = [&](const Expression& index) { return spread(index) == Spread::same; };
  const bool is_row = spread(position[0]) == Spread::ramp &&
                      std::all_of(position.begin() + 1, position.end(), is_same);
  std::vector<Code> arguments;
  if (is_row || !m_draft.lanes.is_vector) {
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
      m_draft.coordinates.insert(axis);
      arguments.push_back(coordinate(expression, axis));
    }
    return called(name(id).text, arguments);
  }
  arguments = {name(id), {"item"}};
  for (const Expression& index : position) {
    arguments.push_back(value(index, is_mixed(expression)));
  }
  if (!is_mixed(expression)) {
    return called(design.arguments[argument_index(id)].names.at("pixel"), arguments);
  }
  m_draft.needs.gathered.insert(id);
  return called(design.gather_names.at(id), arguments);
}

Code ExpressionWriter::assignment(const Expression& expression, bool is_used,
                                  bool cannot_overflow) {
  const Expression& place = expression.operands[0];
  const Expression& source = expression.operands[1];
  const Guard guard =
      cannot_overflow || expression.op == Operator::none ? Guard::none : guard_for(expression);
  // The target may be written more than once, but its index must be evaluated just once.
  std::vector<Code> steps;
  Code target;
  if (place.kind == NodeKind::element && may_have_effects(place)) {
    const Code at = temporary("at", ElementType::int32, false);
    steps.push_back(assigned(at, Operator::none, index(place)));
    target = {fmt::format("{}[{}]", name(*place.variable).text, at.text)};
  } else {
    target = natural(place);
  }

  if (expression.postfix && is_used) {
    const Code old = temporary("old", place.type, is_mixed(expression));
    steps.insert(steps.end(),
                 {assigned(old, Operator::none, target), update(expression, target, guard), old});
  } else if (const bool counts = expression.op == Operator::add && source.value == Number(1) &&
                                 source.kind == NodeKind::literal && place.kind != NodeKind::pixel;
             counts && !is_used && !is_mixed(expression) && guard == Guard::none) {
    steps.push_back({target.text + "++"});
  } else {
    steps.push_back(update(expression, target, guard));
  }
  Code whole = steps.front();
  std::for_each(steps.begin() + 1, steps.end(),
                [&](const Code& step) { whole = infix(whole, Operator::comma, step); });
  return whole;
}

Code ExpressionWriter::update(const Expression& expression, const Code& target, Guard guard) {
  const Expression& source = expression.operands[1];
  const Operator op = expression.op;
  const bool is_vector = is_mixed(expression);
  const bool is_masked = m_draft.lanes.of(expression).masked;
  if (guard == Guard::wrap) {
    return assigned(target, op, as_unsigned(source));
  }
  Code result = value(source, is_vector);
  if (!is_masked && guard == Guard::none && source.type == expression.type) {
    return assigned(target, op, result);
  }
  if (op != Operator::none) {
    const Code old = retyped(target, expression.type, source.type, is_vector);
    result =
        guard == Guard::divisor
            ? called(m_draft.needs.vocabulary.division(op, source.type, is_vector), {old, result})
            : infix(old, op, result);
    result = retyped(result, source.type, expression.type, is_vector);
  }
  return assigned(target, Operator::none,
                  is_masked ? blend({m_draft.mask}, result, target, expression.type) : result);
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
  const Code result = called(info(expression.builtin).name, arguments);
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
