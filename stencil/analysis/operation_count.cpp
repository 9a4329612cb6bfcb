#include "stencil/analysis/operation_count.hpp"

#include <algorithm>
#include <vector>

#include "core/support/overloaded.hpp"

namespace portune::stencil::abstract {
namespace {

constexpr double assumed_trips = 8;
/// Keeps the products of nested loops finite, and the result within its type.
constexpr double most_operations = 1e15;

class OperationCounter {
 public:
  explicit OperationCounter(const Analysis& analysis) : m_analysis(analysis) {}

  /// Helpers come before their callers.
  double add(const Function& function) { return m_functions.emplace_back(cost(function.body)); }

 private:
  [[nodiscard]] double cost(const Expression& expression) const {
    using Kind = Expression::Kind;
    const ExpressionFacts& facts = m_analysis.of(expression);
    if (!facts.reached || facts.affine || expression.kind == Kind::element ||
        expression.kind == Kind::pixel) {
      return 0;
    }
    if (expression.kind == Kind::conditional) {
      return cost(expression.operands[0]) +
             std::max(cost(expression.operands[1]), cost(expression.operands[2]));
    }
    const bool computes = expression.kind == Kind::builtin ||
                          (expression.op != Operator::none && expression.op != Operator::comma);
    double sum = expression.kind == Kind::call ? m_functions[expression.function]
                 : computes                    ? 1
                                               : 0;
    for (const Expression& operand : expression.operands) {
      sum += cost(operand);
    }
    return sum;
  }

  [[nodiscard]] double cost(const std::optional<Expression>& expression) const {
    return expression ? cost(*expression) : 0;
  }

  [[nodiscard]] double cost(const Loop& loop) const {
    if (const std::optional<CountedLoop>& counted = m_analysis.loops[loop.id]) {
      return static_cast<double>(counted->trips) * cost(loop.body);
    }
    return cost(loop.start) +
           assumed_trips * (cost(loop.condition) + cost(loop.body) + cost(loop.step));
  }

  [[nodiscard]] double cost(const Block& block) const {
    const Overloaded of_statement{
        [&](const Declare& declare) {
          double sum = 0;
          for (const Expression& value : declare.values) {
            sum += cost(value);
          }
          return sum;
        },
        [&](const Evaluate& evaluate) { return cost(evaluate.expression); },
        [&](const Block& inner) { return cost(inner); },
        [&](const If& branch) {
          return cost(branch.condition) + std::max(cost(branch.then), cost(branch.otherwise));
        },
        [&](const Loop& loop) { return cost(loop); },
        [&](const Switch& choice) {
          double longest = 0;
          for (const Case& option : choice.cases) {
            longest = std::max(longest, cost(option.body));
          }
          return cost(choice.value) + longest;
        },
        [&](const Return& exit) { return cost(exit.value); },
        [](const auto& /*jump*/) { return 0.0; }};
    double sum = 0;
    for (const Statement& statement : block.statements) {
      sum += std::visit(of_statement, statement.node);
    }
    return std::min(sum, most_operations);
  }

  const Analysis& m_analysis;
  std::vector<double> m_functions;
};

}  // namespace

std::int64_t count_operations(const Stencil& stencil, const Analysis& analysis) {
  OperationCounter counter(analysis);
  double operations = 0;
  for (const Function& function : stencil.functions) {
    operations = counter.add(function);
  }
  return static_cast<std::int64_t>(operations);
}

}  // namespace portune::stencil::abstract
