#include <fmt/core.h>

#include "stencil/language/checker.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {

Expression Checker::value(const syntax::Expression& node) {
  using Kind = syntax::Expression::Kind;
  const Deeper deeper = descend(node.place);
  switch (node.kind) {
    case Kind::literal:
      return m_build.literal(node.literal, node.place);
    case Kind::name:
    case Kind::subscript:
    case Kind::dereference:
      return target(node).expression;
    case Kind::call:
      return call(node, true);
    case Kind::unary:
    case Kind::binary:
    case Kind::conditional:
      return operation(node);
    case Kind::assign:
      return assignment(node);
    case Kind::cast:
      return cast(node);
    case Kind::size:
      return size_query(node);
    case Kind::address:
      refuse(node.place, "expected a number, not an address");
    case Kind::list:
      break;
  }
  refuse(node.place, "expected a number, not a list in braces");
}

Expression Checker::effect(const syntax::Expression& node) {
  using Kind = syntax::Expression::Kind;
  const Deeper deeper = descend(node.place);
  if (node.kind == Kind::call) {
    return call(node, false);
  }
  if (node.kind == Kind::cast && node.type->base == syntax::Type::Base::nothing) {
    // `(void)name` says that an argument of any shape is unused.
    const syntax::Expression& operand = node.operands[0];
    const bool named = operand.kind == Kind::name && find(operand.name) != nullptr;
    return named ? m_build.integer(0, node.place) : effect(operand);
  }
  if (node.kind == Kind::binary && node.op == Operator::comma) {
    Expression first = effect(node.operands[0]);
    return m_build.binary(node.op, std::move(first), effect(node.operands[1]), node.place);
  }
  if (node.kind == Kind::assign && node.operands[0].kind == Kind::name) {
    if (const Symbol* symbol = find(node.operands[0].name);
        symbol != nullptr && !symbol->extents.empty()) {
      return move_pointer(node).offset;
    }
  }
  return value(node);
}

Expression Checker::operation(const syntax::Expression& node) {
  std::vector<Expression> operands;
  for (const syntax::Expression& operand : node.operands) {
    const bool unused = node.op == Operator::comma && operands.empty();
    operands.push_back(unused ? effect(operand) : value(operand));
  }
  if (operands.size() == 1) {
    return m_build.unary(node.op, std::move(operands[0]), node.place);
  }
  if (operands.size() == 2) {
    return m_build.binary(node.op, std::move(operands[0]), std::move(operands[1]), node.place);
  }
  return m_build.conditional(std::move(operands[0]), std::move(operands[1]), std::move(operands[2]),
                             node.place);
}

Expression Checker::cast(const syntax::Expression& node) {
  if (!node.type->is_scalar() || node.type->reference || !node.type->has_element()) {
    refuse(node.place, "a value can only be cast to a number");
  }
  return value_as(node.operands[0], *node.type);
}

Expression Checker::size_query(const syntax::Expression& node) {
  using Kind = syntax::Expression::Kind;
  Extents extents;
  ElementType type{};
  if (node.type) {
    extents = extents_of(*node.type, node.place, false);
    type = node.type->element;
  } else {
    const syntax::Expression* root = node.operands.data();
    std::size_t subscripts = 0;
    for (; root->kind == Kind::subscript || root->kind == Kind::dereference; ++subscripts) {
      root = root->operands.data();
    }
    const Symbol* symbol = root->kind == Kind::name ? find(root->name) : nullptr;
    if (symbol != nullptr && symbol->extents.size() > subscripts) {
      extents.assign(symbol->extents.begin() + static_cast<std::ptrdiff_t>(subscripts),
                     symbol->extents.end());
      type = variable(*symbol).type;
    } else {
      type = value(node.operands[0]).type;
    }
  }
  if ((!extents.empty() && extents[0] == 0) ||
      (node.type && (node.type->image || !node.type->has_element()))) {
    refuse(node.place, "the size of this is not known");
  }
  const std::int64_t bytes = length_of(extents, limits::extent, node.place) * (bits_of(type) / 8);
  return m_build.literal({bytes, ElementType::uint64}, node.place);
}

Expression Checker::assignment(const syntax::Expression& node) {
  Target left = target(node.operands[0]);
  require_assignable(left.symbol, node.operands[0].place);
  if (node.postfix && left.symbol.boolean) {
    refuse(node.place, "a bool cannot be counted up or down");
  }
  Expression result = m_build.assign(node.op, std::move(left.expression), left.symbol.boolean,
                                     value(node.operands[1]), node.place);
  result.postfix = node.postfix;
  return result;
}

void Checker::require_assignable(const Symbol& symbol, Place place) const {
  const Variable& assigned = variable(symbol);
  if (assigned.storage == Storage::coordinate) {
    refuse(place,
           fmt::format("'{}' is the pixel's position, and cannot be assigned", assigned.name));
  }
  if (symbol.read_only) {
    refuse(place, fmt::format("'{}' is const here, and cannot be assigned", assigned.name));
  }
  if (m_shared.contains(symbol.variable) ||
      (assigned.storage == Storage::argument && assigned.shape != Shape::image)) {
    refuse(place, fmt::format("all pixels share '{}', so writing it would race; only images can be "
                              "written, each at the pixel's own place",
                              assigned.name));
  }
  if (assigned.storage == Storage::constant) {
    refuse(place, fmt::format("'{}' is a constant, and cannot be assigned", assigned.name));
  }
}

}  // namespace portune::stencil
