#include <fmt/core.h>

#include <algorithm>

#include "stencil/language/checker.hpp"
#include "stencil/language/library.hpp"
#include "stencil/language/limits.hpp"

namespace portune::stencil {
namespace {

using SyntaxKind = syntax::Expression::Kind;

bool is_literal_zero(const Expression& expression) {
  return is_literal(expression) && !is_true(expression.value);
}

}  // namespace

Expression Checker::read(VariableId id, Place place) {
  const Variable& named = m_stencil.variables[id];
  Expression result = named.storage == Storage::constant
                          ? m_build.literal({named.values[0], named.type}, place)
                          : m_build.node(Expression::Kind::variable, named.type, place);
  result.variable = id;
  return result;
}

Checker::Target Checker::target(const syntax::Expression& node) {
  if (node.kind == SyntaxKind::name) {
    return named_target(node);
  }
  if (node.kind != SyntaxKind::subscript && node.kind != SyntaxKind::dereference) {
    refuse(node.place, "only a variable, an element or a pixel can be assigned");
  }
  if (std::optional<Target> found = pixel(node)) {
    return std::move(*found);
  }
  return element(indexed(node), node.place);
}

Checker::Target Checker::named_target(const syntax::Expression& node) {
  if (const auto constant =
          find(node.name) == nullptr ? library_constant(node.name) : std::nullopt) {
    const VariableId id = add_variable({.name = node.name,
                                        .place = node.place,
                                        .storage = Storage::constant,
                                        .type = constant->type,
                                        .values = {constant->value}});
    m_globals[node.name] = {.variable = id, .read_only = true};
  }
  const Symbol symbol = lookup(node);
  if (variable(symbol).shape == Shape::image) {
    refuse(node.place, fmt::format("'{0}' is an image: write {0}[idx][idy]", node.name));
  }
  if (variable(symbol).shape == Shape::array) {
    return element(named_pointer(symbol, node.place), node.place);
  }
  if (symbol.variable == axis_count - 1) {
    require_dimensions(3, node.place);
  }
  return {read(symbol.variable, node.place), symbol};
}

std::optional<Checker::Target> Checker::pixel(const syntax::Expression& node) {
  std::vector<const syntax::Expression*> subscripts;
  const syntax::Expression* root = &node;
  for (; root->kind == SyntaxKind::subscript; root = root->operands.data()) {
    subscripts.insert(subscripts.begin(), &root->operands[1]);
  }
  if (root->kind != SyntaxKind::name || variable(lookup(*root)).shape != Shape::image) {
    return std::nullopt;
  }
  if (subscripts.size() < 2 || subscripts.size() > axis_count) {
    refuse(node.place,
           fmt::format("an image takes two or three indices, as in {}[idx][idy]", root->name));
  }
  require_dimensions(static_cast<int>(subscripts.size()), node.place);
  const Symbol symbol = lookup(*root);
  std::vector<Expression> indices;
  indices.reserve(subscripts.size());
  for (const syntax::Expression* subscript : subscripts) {
    indices.push_back(index(*subscript));
  }
  Expression result =
      m_build.node(Expression::Kind::pixel, variable(symbol).type, node.place, std::move(indices));
  result.variable = symbol.variable;
  return Target{std::move(result), symbol};
}

Checker::Target Checker::element(Pointer pointer, Place place) {
  const Variable& array = variable(pointer.array);
  if (!pointer.array.extents.empty()) {
    refuse(place, fmt::format("expected a number, but '{}' needs {} more index(es)", array.name,
                              pointer.array.extents.size()));
  }
  if (array.storage == Storage::constant && is_literal(pointer.offset)) {
    if (const auto i = std::get<std::int64_t>(pointer.offset.value); i >= 0 && i < *array.length) {
      return {m_build.literal({array.values[static_cast<std::size_t>(i)], array.type}, place),
              pointer.array};
    }
  }
  Expression result = m_build.node(Expression::Kind::element, array.type, place,
                                   operand_list(std::move(pointer.offset)));
  result.variable = pointer.array.variable;
  return {std::move(result), pointer.array};
}

Expression Checker::index(const syntax::Expression& node) {
  Expression result = value(node);
  if (!is_integer(result.type)) {
    refuse(node.place, fmt::format("an index must be an integer, not a {}", spelling(result.type)));
  }
  return m_build.convert(std::move(result), ElementType::int32);
}

Checker::Symbol Checker::image(const syntax::Expression& node, const syntax::Type& type) {
  if (node.kind != SyntaxKind::name || variable(lookup(node)).shape != Shape::image) {
    refuse(node.place, "expected the name of an image");
  }
  const Symbol& symbol = lookup(node);
  if (type.base != syntax::Type::Base::pixel && type.element != variable(symbol).type) {
    refuse(node.place,
           fmt::format("expected an Image<{}>, but '{}' is an Image<{}>", spelling(type.element),
                       node.name, spelling(variable(symbol).type)));
  }
  return symbol;
}

Checker::Pointer Checker::pointer(const syntax::Expression& node) {
  const Deeper deeper = descend(node.place);
  std::optional<Pointer> result;
  if (node.kind == SyntaxKind::name) {
    result = named_pointer(lookup(node), node.place);
  } else if (node.kind == SyntaxKind::subscript || node.kind == SyntaxKind::dereference) {
    result = indexed(node);
  } else if (node.kind == SyntaxKind::address) {
    result = address(node.operands[0]);
    result->array.extents.insert(result->array.extents.begin(), 0);
  } else if (node.kind == SyntaxKind::assign) {
    result = move_pointer(node);
  } else if (node.kind == SyntaxKind::binary &&
             (node.op == Operator::add || node.op == Operator::subtract)) {
    Pointer base = pointer(node.operands[0]);
    result = advanced(std::move(base), index(node.operands[1]), node.op);
  } else {
    refuse(node.place, "expected an array, or a pointer into one array");
  }
  if (const Variable& named = variable(result->array); result->array.extents.empty()) {
    refuse(node.place,
           fmt::format(
               fmt::runtime(named.shape == Shape::image   ? "'{}' is an image, and has no addresses"
                            : named.shape == Shape::array ? "'{}' has no more dimensions to index"
                                                          : "'{}' is not an array"),
               named.name));
  }
  return std::move(*result);
}

Checker::Pointer Checker::address(const syntax::Expression& node) {
  if (node.kind == SyntaxKind::subscript || node.kind == SyntaxKind::dereference) {
    return indexed(node);
  }
  if (node.kind != SyntaxKind::name || variable(lookup(node)).shape != Shape::array) {
    refuse(node.place, "only a local variable or an element of an array has an address");
  }
  return named_pointer(lookup(node), node.place);
}

Checker::Pointer Checker::named_pointer(const Symbol& symbol, Place place) {
  Pointer result{symbol, symbol.offset ? read(*symbol.offset, place) : m_build.integer(0, place)};
  result.array.offset.reset();
  return result;
}

Checker::Pointer Checker::move_pointer(const syntax::Expression& node) {
  const syntax::Expression& name = node.operands[0];
  if (name.kind != SyntaxKind::name || !lookup(name).offset || lookup(name).extents.empty()) {
    refuse(name.place, "an array cannot be assigned as a whole");
  }
  Pointer moved = named_pointer(lookup(name), node.place);
  Expression amount;
  if (node.op == Operator::add || node.op == Operator::subtract) {
    amount =
        advanced({moved.array, m_build.integer(0, node.place)}, index(node.operands[1])).offset;
  } else if (Pointer other = pointer(node.operands[1]);
             node.op == Operator::none && other.array.variable == moved.array.variable) {
    amount = std::move(other.offset);
  } else {
    refuse(node.place, "a pointer can only move within the array that it began in");
  }
  moved.offset =
      m_build.assign(node.op, std::move(moved.offset), false, std::move(amount), node.place);
  moved.offset.postfix = node.postfix;
  return moved;
}

Checker::Pointer Checker::advanced(Pointer pointer, Expression steps, Operator op) {
  const Place place = steps.place;
  const std::int64_t stride =
      length_of(std::span(pointer.array.extents).subspan(1), limits::extent, place);
  if (stride != 1) {
    steps =
        m_build.binary(Operator::multiply, std::move(steps), m_build.integer(stride, place), place);
  }
  if (is_literal_zero(pointer.offset) && op == Operator::add) {
    pointer.offset = std::move(steps);
  } else if (!is_literal_zero(steps)) {
    pointer.offset = m_build.binary(op, std::move(pointer.offset), std::move(steps), place);
  }
  return pointer;
}

Checker::Pointer Checker::indexed(const syntax::Expression& node) {
  Pointer result = pointer(node.operands[0]);
  if (node.kind == SyntaxKind::subscript) {
    result = advanced(std::move(result), index(node.operands[1]));
  }
  result.array.extents.erase(result.array.extents.begin());
  return result;
}

Checker::Pointer Checker::pointer_as(const syntax::Expression& node, const syntax::Type& type) {
  Pointer result = type.is_scalar() ? address(node) : pointer(node);
  const Variable& array = variable(result.array);
  if (type.base != syntax::Type::Base::pixel && type.element != array.type) {
    refuse(node.place, fmt::format("expected elements of type {}, but '{}' holds {}",
                                   spelling(type.element), array.name, spelling(array.type)));
  }
  if (type.is_scalar() && !result.array.extents.empty()) {
    refuse(node.place, fmt::format("expected one element of '{}'", array.name));
  }
  return result;
}

Checker::Symbol Checker::viewed(Symbol array, const syntax::Declarator& declarator) {
  const Extents extents = extents_of(declarator.type, declarator.place, true);
  if (extents.size() > 1 && array.extents.size() > 1 &&
      !std::equal(extents.begin() + 1, extents.end(), array.extents.begin() + 1,
                  array.extents.end())) {
    refuse(declarator.place,
           fmt::format("'{}' is given an array with rows of another size", declarator.name));
  }
  array.extents = extents;
  return array;
}

}  // namespace portune::stencil
