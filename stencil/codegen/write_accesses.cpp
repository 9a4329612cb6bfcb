// The part of ExpressionWriter that reads and assigns variables, elements and pixels.

#include <fmt/core.h>

#include <algorithm>

#include "stencil/codegen/expression_writer.hpp"

namespace portune::stencil::codegen {
namespace {

Code integer_code(std::int64_t number) { return literal_code(number, ElementType::int32); }

/// Whether it is `idx`, `idx + 1` or the like, and so has one offset wherever it is evaluated.
bool is_fixed_offset(const Expression& index, std::size_t axis) {
  if (index.kind == Expression::Kind::variable) {
    return index.variable == axis;
  }
  return index.kind == Expression::Kind::binary &&
         (index.op == Operator::add || index.op == Operator::subtract) &&
         index.operands[1].kind == Expression::Kind::literal &&
         is_fixed_offset(index.operands[0], axis);
}

/// With commas between them.
Code in_sequence(const std::vector<Code>& steps) {
  Code whole = steps.front();
  std::for_each(steps.begin() + 1, steps.end(),
                [&](const Code& step) { whole = infix(whole, Operator::comma, step); });
  return whole;
}

}  // namespace

Code ExpressionWriter::index(const Expression& element) {
  const Design& design = m_draft.design;
  const Expression& position = element.operands[0];
  const ExpressionFacts& facts = design.analysis.of(element);
  const bool is_vouched_for =
      position.kind == Expression::Kind::literal || !m_draft.lanes.of(element).speculative;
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

/// Of a written image. The indices are known to name the pixel's own place, so only what they do on
/// the way counts, and that is added to `steps`.
Code ExpressionWriter::own_pixel(const Expression& pixel, std::vector<Code>& steps) {
  for (const Expression& position : pixel.operands) {
    if (may_have_effects(position)) {
      steps.push_back(effect(position));
    }
  }
  return {"*" + name(*pixel.variable).text, Precedence::prefix};
}

Code ExpressionWriter::pixel(const Expression& expression) {
  const Design& design = m_draft.design;
  const VariableId id = *expression.variable;
  const std::vector<Expression>& position = expression.operands;
  if (design.stencil.arguments[argument_index(id)].written) {
    std::vector<Code> steps;
    const Code own = own_pixel(expression, steps);
    steps.push_back(own);
    return in_sequence(steps);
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
  if (place.kind == Expression::Kind::pixel) {
    target = own_pixel(place, steps);
  } else if (place.kind == Expression::Kind::element && may_have_effects(place)) {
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
                                 source.kind == Expression::Kind::literal &&
                                 place.kind != Expression::Kind::pixel;
             counts && !is_used && !is_mixed(expression) && guard == Guard::none) {
    steps.push_back({target.text + "++"});
  } else {
    steps.push_back(update(expression, target, guard));
  }
  return in_sequence(steps);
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

}  // namespace portune::stencil::codegen
