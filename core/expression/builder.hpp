// What the parser's findings mean: names are resolved and constant operations are done here.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/expression/lexer.hpp"
#include "core/expression/syntax.hpp"

namespace portune::expression {

class TreeBuilder {
 public:
  TreeBuilder(const Scope& scope, Heap& heap) : m_scope(scope), m_heap(heap) {}

  /// Between these calls, `variable` hides any other meaning of its name.
  void enter_loop(std::string_view variable) { m_loop_variables.push_back(variable); }
  void leave_loop() { m_loop_variables.pop_back(); }

  [[nodiscard]] Node name(const Token& token);
  [[nodiscard]] Node call(const Token& function, std::vector<Node> arguments);
  /// Completes a node whose operands are set.
  [[nodiscard]] Node finish(Node node);
  /// For an operand that two comparisons share.
  [[nodiscard]] Node copy(const Node& node);

 private:
  [[nodiscard]] Datum constant_named(const Token& token);
  [[noreturn]] void fail_unknown(const Token& token) const;

  const Scope& m_scope;
  Heap& m_heap;
  std::vector<std::string_view> m_loop_variables;
  std::size_t m_nodes_copied = 0;
};

/// Fails if `depth` is past the limit on nesting.
void check_nesting(std::size_t depth, std::size_t offset);

}  // namespace portune::expression
