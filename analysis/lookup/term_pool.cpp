#include "analysis/lookup/term_pool.hpp"

#include <algorithm>
#include <cmath>

namespace portune::analysis::lookup {

Term TermPool::number(double value) {
  return std::isfinite(value) ? keep({.operation = portune_rule_number, .number = value})
                              : undefined();
}

Term TermPool::size(std::size_t position) {
  return keep({portune_rule_size, static_cast<int>(position)});
}

Term TermPool::apply(int operation, Term left, Term right) {
  const std::optional<double> first = constant(left);
  if (first && operation == portune_rule_or) {
    return *first != 0 ? left : right;
  }
  const std::optional<double> second = constant(right);
  if (first && second) {
    int defined = 1;
    const double result = portune_rule_apply(operation, *first, *second, &defined);
    return defined != 0 ? number(result) : undefined();
  }
  // Any size is a multiple of 1. Knowing that ends most lists of candidates early.
  if (operation == portune_rule_modulo && second == 1.0 &&
      m_terms[static_cast<std::size_t>(left)].operation == portune_rule_size) {
    return number(0);
  }
  return keep({operation, left, right}, 1 + steps(left) + steps(right));
}

Term TermPool::choice(Term test, Term if_true, Term if_false) {
  if (const std::optional<double> known = constant(test)) {
    return *known != 0 ? if_true : if_false;
  }
  return keep({portune_rule_if, test, if_true, if_false},
              1 + steps(test) + std::max(steps(if_true), steps(if_false)));
}

std::optional<double> TermPool::constant(Term term) const {
  const portune_rule_term& known = m_terms[static_cast<std::size_t>(term)];
  return known.operation == portune_rule_number ? std::optional(known.number) : std::nullopt;
}

Term TermPool::keep(const portune_rule_term& term, double steps) {
  const auto [entry, is_new] =
      m_known.try_emplace({term.operation, term.first, term.second, term.third, term.number},
                          static_cast<Term>(m_terms.size()));
  if (is_new) {
    m_terms.push_back(term);
    m_steps.push_back(steps);
  }
  return entry->second;
}

}  // namespace portune::analysis::lookup
