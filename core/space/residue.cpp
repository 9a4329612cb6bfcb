#include "core/space/residue.hpp"

#include <algorithm>
#include <utility>

namespace portune::space {

using expression::Form;
using expression::Node;
using expression::Operator;

namespace {

bool is_sum(const Node& node) { return node.is(Operator::add) || node.is(Operator::subtract); }
bool is_product(const Node& node) { return node.is(Operator::multiply); }

Operator opposite(Operator sign) {
  return sign == Operator::add ? Operator::subtract : Operator::add;
}

}  // namespace

class Residue::Collector {
 public:
  Collector(Residue& residue, const std::vector<bool>& assigned, const Box& whole)
      : m_residue(residue), m_assigned(assigned), m_whole(whole) {}

  void visit(const Node& node) {
    if (m_whole.fixes(node)) {
      return;
    }
    // Only integers can be regrouped without changing the result.
    if (is_integer(node) && (is_sum(node) || is_product(node) || is_assigned(node))) {
      add_group(node);
    } else if (node.form >= Form::unary && node.form <= Form::conditional) {
      for (const Node& operand : node.operands) {
        visit(operand);
      }
    } else {
      add_variables(node);
    }
  }

 private:
  [[nodiscard]] bool is_integer(const Node& node) const {
    return node.form != Form::variable && m_whole.bounds(node).is_integer();
  }

  [[nodiscard]] bool is_assigned(const Node& node) const {
    if (node.form == Form::variable) {
      return m_assigned[node.slot] || m_whole.fixes(node);
    }
    return std::ranges::all_of(node.operands, [&](const Node& part) { return is_assigned(part); });
  }

  void add_variables(const Node& node) {
    for (const std::size_t variable : variables_of(node)) {
      if (m_assigned[variable] && std::ranges::count(m_residue.m_variables, variable) == 0) {
        m_residue.m_variables.push_back(variable);
      }
    }
  }

  void add_group(const Node& node) {
    Group group;
    gather(node, is_product(node) ? Operator::multiply : Operator::add, group);
    if (!group.empty()) {
      m_residue.m_groups.push_back(std::move(group));
    }
  }

  void gather(const Node& node, Operator op, Group& group) {
    if (m_whole.fixes(node)) {
      return;
    }
    if (is_assigned(node)) {
      group.push_back({op, &node});
    } else if (op == Operator::multiply ? is_product(node) : is_sum(node)) {
      gather(node.operands[0], op, group);
      gather(node.operands[1], node.op == Operator::subtract ? opposite(op) : op, group);
    } else {
      visit(node);
    }
  }

  Residue& m_residue;
  const std::vector<bool>& m_assigned;
  const Box& m_whole;
};

Residue::Residue(const Node& clause, const std::vector<bool>& assigned, const Box& whole) {
  Collector(*this, assigned, whole).visit(clause);
}

bool Residue::write(const Box& box, std::span<std::int64_t> key) const {
  auto word = key.begin();
  for (const std::size_t variable : m_variables) {
    *word++ = box.ranks(variable).first;
  }
  for (const Group& group : m_groups) {
    const double neutral = group.front().op == Operator::multiply ? 1 : 0;
    Interval total{neutral, neutral, Interval::Kind::integer};
    for (const Term& term : group) {
      total = apply(term.op, total, box.bounds(*term.node));
    }
    if (!total.is_point()) {
      return false;
    }
    *word++ = static_cast<std::int64_t>(total.low);
  }
  return true;
}

}  // namespace portune::space
