#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/space/box.hpp"

namespace portune::space {

enum class Verdict : std::uint8_t {
  /// True throughout the box.
  holds,
  /// False or undefined throughout the box.
  fails,
  /// The box is too large to tell.
  open,
  /// The box fixes the clause, and evaluating it is an error.
  faulty,
};

/// A condition, or one operand of its outermost `and`.
class Clause {
 public:
  [[nodiscard]] static std::vector<Clause> split(const Expression& condition);

  [[nodiscard]] const expression::Node& tree() const { return *m_tree; }
  /// Those that it reads and that have more than one value in their domain, ascending.
  [[nodiscard]] std::vector<std::size_t> free_variables(std::span<const Domain> domains) const;

  [[nodiscard]] Verdict judge(const Box& box) const;
  /// The message for a box in which the clause is faulty.
  [[nodiscard]] std::string describe_fault(const Box& box) const;

 private:
  Clause(Expression condition, const expression::Node& tree);

  Expression m_condition;
  const expression::Node* m_tree;
  std::vector<std::size_t> m_variables;
};

}  // namespace portune::space
