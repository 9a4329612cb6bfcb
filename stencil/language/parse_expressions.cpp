#include <algorithm>
#include <utility>

#include "stencil/language/grammar.hpp"
#include "stencil/language/limits.hpp"
#include "stencil/language/literals.hpp"

namespace portune::stencil::syntax {
namespace {

using ExpressionKind = Expression::Kind;

struct Infix {
  Operator op = Operator::none;
  /// Zero for what is no infix operator.
  int precedence = 0;
};

Infix infix(std::string_view spelling) {
  using enum Operator;
  static const std::map<std::string_view, Infix> operators{
      {"||", {logical_or, 1}},    {"&&", {logical_and, 2}}, {"|", {bit_or, 3}},
      {"^", {bit_xor, 4}},        {"&", {bit_and, 5}},      {"==", {equal, 6}},
      {"!=", {not_equal, 6}},     {"<", {less, 7}},         {"<=", {less_equal, 7}},
      {">=", {greater_equal, 7}}, {">", {greater, 7}},      {"<<", {shift_left, 8}},
      {">>", {shift_right, 8}},   {"+", {add, 9}},          {"-", {subtract, 9}},
      {"*", {multiply, 10}},      {"/", {divide, 10}},      {"%", {remainder, 10}}};
  const auto found = operators.find(spelling);
  return found == operators.end() ? Infix() : found->second;
}

template <class... Operands>
Expression node_of(ExpressionKind kind, Operator op, Place place, Operands... operands) {
  Expression node{.kind = kind, .place = place, .op = op};
  (node.operands.push_back(std::move(operands)), ...);
  return node;
}

Expression increment(const Token& token, Expression target, bool postfix) {
  Expression node = node_of(
      ExpressionKind::assign, token.is("++") ? Operator::add : Operator::subtract, token.place,
      std::move(target), Expression{.place = token.place, .literal = {std::int64_t{1}}});
  node.postfix = postfix;
  return node;
}

Expression cast_to(Type type, Place place, Expression operand) {
  Expression node = node_of(ExpressionKind::cast, Operator::none, place, std::move(operand));
  node.type = std::make_shared<Type>(std::move(type));
  return node;
}

}  // namespace

Expression Parser::finished(Expression node) const {
  for (const Expression& operand : node.operands) {
    node.height = std::max(node.height, operand.height + 1);
  }
  if (node.type) {
    for (const auto& extent : node.type->extents) {
      node.height = std::max(node.height, extent ? extent->height + 1 : 0);
    }
  }
  Deeper::check(node.height, limits::depth, m_source, node.place);
  return node;
}

Expression Parser::expression() {
  Expression left = assignment();
  while (peek().is(",")) {
    const Place place = take().place;
    left = finished(
        node_of(ExpressionKind::binary, Operator::comma, place, std::move(left), assignment()));
  }
  return left;
}

Expression Parser::assignment() {
  const Deeper deeper = nest();
  Expression left = conditional();
  // The comparisons that end in '=' have been taken by now.
  if (peek().kind != Token::Kind::punctuator || !peek().text.ends_with('=')) {
    return left;
  }
  const Token& token = take();
  const Operator op = infix(std::string_view(token.text).substr(0, token.text.size() - 1)).op;
  return finished(node_of(ExpressionKind::assign, op, token.place, std::move(left), assignment()));
}

Expression Parser::conditional() {
  Expression condition = binary(1);
  if (!peek().is("?")) {
    return condition;
  }
  const Place place = take().place;
  Expression chosen = expression();
  expect(":");
  return finished(node_of(ExpressionKind::conditional, Operator::none, place, std::move(condition),
                          std::move(chosen), assignment()));
}

Expression Parser::binary(int least_precedence) {
  Expression left = unary();
  for (Infix next = infix(peek().text); next.precedence >= least_precedence;
       next = infix(peek().text)) {
    const Place place = take().place;
    left = finished(node_of(ExpressionKind::binary, next.op, place, std::move(left),
                            binary(next.precedence + 1)));
  }
  return left;
}

Expression Parser::unary() {
  static const std::map<std::string_view, std::pair<ExpressionKind, Operator>> prefixes{
      {"+", {ExpressionKind::unary, Operator::none}},
      {"-", {ExpressionKind::unary, Operator::negate}},
      {"~", {ExpressionKind::unary, Operator::complement}},
      {"!", {ExpressionKind::unary, Operator::logical_not}},
      {"&", {ExpressionKind::address, Operator::none}},
      {"*", {ExpressionKind::dereference, Operator::none}}};
  const Token& token = peek();
  const auto prefix = prefixes.find(token.text);
  const bool is_cast = token.is("(") && starts_type(1) && !peek(2).is("(");
  if (prefix == prefixes.end() && !is_cast && !token.is("++") && !token.is("--") &&
      !token.is("sizeof")) {
    return postfix(primary());
  }
  const Deeper deeper = nest();
  if (token.is("sizeof")) {
    return size_query();
  }
  take();
  if (is_cast) {
    Type type = type_name();
    expect(")");
    return finished(cast_to(std::move(type), token.place, unary()));
  }
  return finished(prefix == prefixes.end()
                      ? increment(token, unary(), false)
                      : node_of(prefix->second.first, prefix->second.second, token.place, unary()));
}

Expression Parser::size_query() {
  Expression node{.kind = ExpressionKind::size, .place = take().place};
  if (peek().is("(") && starts_type(1)) {
    take();
    node.type = std::make_shared<Type>(type_name());
    expect(")");
  } else {
    node.operands.push_back(unary());
  }
  return finished(std::move(node));
}

Expression Parser::postfix(Expression operand) {
  while (true) {
    if (accept("[")) {
      const Place place = operand.place;
      operand = finished(node_of(ExpressionKind::subscript, Operator::none, place,
                                 std::move(operand), expression()));
      expect("]");
    } else if (peek().is("++") || peek().is("--")) {
      operand = finished(increment(take(), std::move(operand), true));
    } else {
      return operand;
    }
  }
}

Expression Parser::primary() {
  const Token& token = peek();
  if (token.kind == Token::Kind::number || token.kind == Token::Kind::character) {
    return {.place = token.place, .literal = literal_value(m_source, take())};
  }
  if (token.is("(")) {
    return bracketed();
  }
  if (token.is("static_cast") || (starts_type() && peek(1).is("("))) {
    return function_style_cast();
  }
  return name_or_call();
}

Expression Parser::function_style_cast() {
  const Place place = peek().place;
  const bool named_cast = accept("static_cast");
  if (named_cast) {
    expect("<");
  }
  Type type = specifiers().type;
  if (named_cast) {
    expect(">");
  }
  return finished(cast_to(std::move(type), place, bracketed()));
}

Expression Parser::name_or_call() {
  m_next += peek().is("std") && peek(1).is("::") ? 2U : 0U;
  const Token& name = expect_name("an expression");
  Expression node{.kind = ExpressionKind::name, .place = name.place, .name = name.text};
  if (!accept("(")) {
    return node;
  }
  node.kind = ExpressionKind::call;
  if (!accept(")")) {
    do {
      node.operands.push_back(assignment());
    } while (accept(","));
    expect(")");
  }
  return finished(std::move(node));
}

}  // namespace portune::stencil::syntax
