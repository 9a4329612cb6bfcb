#include "stencil/language/tree.hpp"

#include <algorithm>
#include <array>

#include "core/support/overloaded.hpp"

namespace portune::stencil {

std::string_view spelling(Operator op) {
  static constexpr auto spellings = std::to_array<std::string_view>(
      {"",  "-", "~",  "+", "-",  "*",  "/",  "%", "<<", ">>", "&", "|",
       "^", "<", "<=", ">", ">=", "==", "!=", "!", "&&", "||", ","});
  return spellings.at(static_cast<std::size_t>(op));
}

std::string_view spelling(ElementType type) {
  static constexpr auto spellings =
      std::to_array<std::string_view>({"char", "uchar", "short", "ushort", "int", "uint", "long",
                                       "ulong", "half", "float", "double"});
  return spellings.at(static_cast<std::size_t>(type));
}

bool is_comparison(Operator op) { return op >= Operator::less && op <= Operator::not_equal; }

Operator mirrored(Operator op) {
  switch (op) {
    case Operator::less:
      return Operator::greater;
    case Operator::less_equal:
      return Operator::greater_equal;
    case Operator::greater:
      return Operator::less;
    case Operator::greater_equal:
      return Operator::less_equal;
    default:
      return op;
  }
}

bool is_comparison_or_logical(const Expression& expression) {
  const bool is_operation =
      expression.kind == Expression::Kind::unary || expression.kind == Expression::Kind::binary;
  return is_operation && expression.op >= Operator::less && expression.op <= Operator::logical_or;
}

void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit) {
  for (const Statement& statement : block.statements) {
    visit(statement);
    std::visit(Overloaded{[&](const Block& inner) { for_each_statement(inner, visit); },
                          [&](const If& branch) {
                            for_each_statement(branch.then, visit);
                            for_each_statement(branch.otherwise, visit);
                          },
                          [&](const Loop& loop) {
                            for_each_statement(loop.start, visit);
                            for_each_statement(loop.body, visit);
                          },
                          [&](const Switch& choice) {
                            for (const Case& option : choice.cases) {
                              for_each_statement(option.body, visit);
                            }
                          },
                          [](const auto& /*leaf*/) {}},
               statement.node);
  }
}

void for_each_expression(const Block& block, const std::function<void(const Expression&)>& visit) {
  const auto if_present = [&](const std::optional<Expression>& expression) {
    if (expression) {
      for_each_expression(*expression, visit);
    }
  };
  const Overloaded own_expressions{
      [&](const Declare& declare) {
        for (const Expression& value : declare.values) {
          for_each_expression(value, visit);
        }
      },
      [&](const Evaluate& evaluate) { for_each_expression(evaluate.expression, visit); },
      [&](const If& branch) { for_each_expression(branch.condition, visit); },
      [&](const Loop& loop) {
        if_present(loop.condition);
        if_present(loop.step);
      },
      [&](const Switch& choice) { for_each_expression(choice.value, visit); },
      [&](const Return& exit) { if_present(exit.value); },
      [](const auto& /*without_expressions*/) {}};
  for_each_statement(
      block, [&](const Statement& statement) { std::visit(own_expressions, statement.node); });
}

void for_each_expression(const Expression& expression,
                         const std::function<void(const Expression&)>& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) {
    for_each_expression(operand, visit);
  }
}

bool may_have_effects(const Expression& expression) {
  return expression.kind == Expression::Kind::assign || expression.kind == Expression::Kind::call ||
         std::ranges::any_of(expression.operands, may_have_effects);
}

}  // namespace portune::stencil
