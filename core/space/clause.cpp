#include "core/space/clause.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/expression/fault.hpp"
#include "core/value.hpp"

namespace portune::space {

using expression::Fault;
using expression::Node;

Clause::Clause(Expression condition, const Node& tree)
    : m_condition(std::move(condition)), m_tree(&tree), m_variables(variables_of(tree)) {}

std::vector<Clause> Clause::split(const Expression& condition) {
  std::vector<Clause> clauses;
  std::vector<const Node*> pending{&condition.tree()};
  for (std::size_t i = 0; i < pending.size(); ++i) {
    const Node& node = *pending[i];
    if (node.form != expression::Form::conjunction) {
      clauses.push_back(Clause(condition, node));
      continue;
    }
    for (const Node& operand : node.operands) {
      pending.push_back(&operand);
    }
  }
  return clauses;
}

std::vector<std::size_t> Clause::free_variables(std::span<const Domain> domains) const {
  std::vector<std::size_t> variables = m_variables;
  std::erase_if(variables, [&](std::size_t variable) { return domains[variable].size() == 1; });
  return variables;
}

Verdict Clause::judge(const Box& box) const {
  const Interval result = box.bounds(*m_tree);
  if (result.is_always_true()) {
    return Verdict::holds;
  }
  if (result.is_always_false() || result.kind == Interval::Kind::undefined) {
    return Verdict::fails;
  }
  if (std::ranges::any_of(m_variables, [&](std::size_t i) { return box.ranks(i).size() > 1; })) {
    return Verdict::open;
  }
  try {
    return box.is_true(*m_tree) ? Verdict::holds : Verdict::fails;
  } catch (const Fault& fault) {
    return fault.kind() == Fault::Kind::undefined ? Verdict::fails : Verdict::faulty;
  }
}

std::string Clause::describe_fault(const Box& box) const {
  std::vector<std::string> names;
  Values values;
  for (const std::size_t variable : m_variables) {
    const Domain& domain = box.domains()[variable];
    names.push_back(domain.parameter().name);
    values.push_back(domain.value(box.ranks(variable).first));
  }
  try {
    std::ignore = box.is_true(*m_tree);
  } catch (const Fault& fault) {
    return fmt::format("condition {}{}{}", ExpressionError(m_condition.text(), fault).what(),
                       names.empty() ? "" : ", with ", to_text(names, values));
  }
  throw std::logic_error("the clause has no fault to describe");
}

}  // namespace portune::space
