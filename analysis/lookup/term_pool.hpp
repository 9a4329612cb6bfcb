// Builds the terms that the rule evaluates. Equal ones are kept once.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "analysis/lookup/rule/terms.h"

namespace portune::analysis::lookup {

/// A position in TermPool::terms.
using Term = int;

/// What depends on no size is worked out at once.
class TermPool {
 public:
  Term undefined() { return keep({portune_rule_undefined}); }
  Term number(double value);
  Term size(std::size_t position);
  /// For any operation on two operands.
  Term apply(int operation, Term left, Term right);
  Term choice(Term test, Term if_true, Term if_false);
  Term both(Term left, Term right) { return choice(left, right, number(0)); }
  Term negation(Term operand) { return apply(portune_rule_equal, operand, number(0)); }
  Term opposite(Term operand) { return apply(portune_rule_subtract, number(0), operand); }

  /// Nothing unless it is a number.
  [[nodiscard]] std::optional<double> constant(Term term) const;
  /// The most operations that evaluating it can take.
  [[nodiscard]] double steps(Term term) const { return m_steps[static_cast<std::size_t>(term)]; }
  /// A term comes after its operands.
  [[nodiscard]] const std::vector<portune_rule_term>& terms() const { return m_terms; }

 private:
  Term keep(const portune_rule_term& term, double steps = 1);

  std::vector<portune_rule_term> m_terms;
  std::vector<double> m_steps;
  std::map<std::tuple<int, int, int, int, double>, Term> m_known;
};

}  // namespace portune::analysis::lookup
