#include "core/expression/syntax.hpp"

#include <array>
#include <set>

namespace portune::expression {
namespace {

void collect_variables(const Node& node, std::set<std::size_t>& variables) {
  if (node.form == Form::variable) {
    variables.insert(node.slot);
  }
  for (const Node& operand : node.operands) {
    collect_variables(operand, variables);
  }
}

}  // namespace

std::vector<std::size_t> variables_of(const Node& node) {
  std::set<std::size_t> variables;
  collect_variables(node, variables);
  return {variables.begin(), variables.end()};
}

std::string_view symbol_of(Operator op) {
  constexpr std::array symbols{
      "+",  "-", "*",  "/",  "//", "%",  "**",     "<<", ">>", "&", "|", "^",  "<",
      "<=", ">", ">=", "==", "!=", "in", "not in", "[]", "-",  "+", "~", "not"};
  static_assert(symbols.size() == static_cast<std::size_t>(Operator::logical_not) + 1);
  return symbols.at(static_cast<std::size_t>(op));
}

}  // namespace portune::expression
