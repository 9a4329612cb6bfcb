#include "core/space/order.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <tuple>

#include "core/space/divisibility.hpp"

namespace portune::space {
namespace {

using expression::Node;
using expression::Operator;

/// Links the variables that share a clause.
class Graph {
 public:
  explicit Graph(std::size_t size) : m_linked(size, std::vector<bool>(size)) {}

  void link(std::span<const std::size_t> variables) {
    for (const std::size_t one : variables) {
      for (const std::size_t other : variables) {
        m_linked[one][other] = one != other;
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t variable) const {
    std::vector<std::size_t> found;
    for (std::size_t other = 0; other < m_linked.size(); ++other) {
      if (m_linked[variable][other]) {
        found.push_back(other);
      }
    }
    return found;
  }

  /// Removes the variable and returns its neighbours, which now depend on each other through it.
  std::vector<std::size_t> eliminate(std::size_t variable) {
    std::vector<std::size_t> context = neighbours(variable);
    link(context);
    for (const std::size_t other : context) {
      m_linked[other][variable] = false;
    }
    return context;
  }

 private:
  std::vector<std::vector<bool>> m_linked;
};

/// What decides between variables that would have as many states.
struct Role {
  bool is_dividend = false;
  std::size_t clauses = 0;
};

void mark_dividends(const Node& node, std::span<Role> roles) {
  if (node.form == expression::Form::binary && node.op >= Operator::divide &&
      node.op <= Operator::modulo) {
    for (const std::size_t variable : variables_of(node.operands[0])) {
      roles[variable].is_dividend = true;
    }
  }
  for (const Node& operand : node.operands) {
    mark_dividends(operand, roles);
  }
}

bool is_linear(const Node& node, bool product) {
  const bool chained =
      product ? node.is(Operator::multiply) : node.is(Operator::add) || node.is(Operator::subtract);
  if (!chained) {
    return variables_of(node).size() <= 1;
  }
  return is_linear(node.operands[0], product) && is_linear(node.operands[1], product);
}

/// A test of one long sum or product. Its residue is a single number whatever the order.
bool is_running_total(const Node& clause) {
  constexpr std::size_t many_variables = 5;
  return clause.form == expression::Form::binary && variables_of(clause).size() >= many_variables &&
         std::ranges::all_of(clause.operands, [](const Node& side) {
           return is_linear(side, false) || is_linear(side, true);
         });
}

/// Estimates how many states a variable has, from the ancestors that it depends on.
class StateEstimate {
 public:
  StateEstimate(const Box& whole, std::span<const Clause> clauses) : m_domains(whole.domains()) {
    for (const Clause& clause : clauses) {
      const std::vector<std::size_t> variables = clause.free_variables(m_domains);
      if (variables.size() > 1) {
        const bool divides = Divisibility::match(clause.tree(), whole).has_value();
        m_bits_saved[variables] += divides ? bits_saved_by_divisibility(variables) : 1;
      }
    }
  }

  /// The logarithm of the estimate. `context` is ascending.
  [[nodiscard]] int bits(std::span<const std::size_t> context, Budget& budget) const {
    budget.spend(m_bits_saved.size());
    int total = 0;
    for (const std::size_t variable : context) {
      total += bits_of(variable);
    }
    for (const auto& [variables, saved] : m_bits_saved) {
      total -= std::ranges::includes(context, variables) ? saved : 0;
    }
    return total;
  }

 private:
  [[nodiscard]] int bits_of(std::size_t variable) const {
    return static_cast<int>(std::bit_width(m_domains[variable].size() - 1));
  }

  /// However many values there are, a number has only a handful of divisors among them.
  [[nodiscard]] int bits_saved_by_divisibility(std::span<const std::size_t> variables) const {
    constexpr int bits_of_divisors = 3;
    const auto fewest =
        std::ranges::min(variables, {}, [&](std::size_t one) { return bits_of(one); });
    return std::max(bits_of(fewest) - bits_of_divisors, 1);
  }

  std::span<const Domain> m_domains;
  /// By the clauses on each set of variables. Any but a divisibility is taken to pass half.
  std::map<std::vector<std::size_t>, int> m_bits_saved;
};

/// From the leaves up: always the variable that would have the fewest states.
std::vector<std::size_t> elimination_order(Graph graph, const StateEstimate& estimate,
                                           std::span<const Role> roles, Budget& budget) {
  const auto cost = [&](std::size_t variable) {
    // Below its divisors, a dividend sees only their product.
    return std::tuple(estimate.bits(graph.neighbours(variable), budget),
                      !roles[variable].is_dividend, roles[variable].clauses,
                      roles.size() - variable);
  };
  std::vector<std::size_t> order(roles.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  for (auto next = order.begin(); next != order.end(); ++next) {
    std::iter_swap(next, std::ranges::min_element(next, order.end(), {}, cost));
    graph.eliminate(*next);
  }
  return order;
}

Forest forest_of(Graph graph, std::span<const std::size_t> order) {
  Forest parents(order.size());
  for (const std::size_t variable : order) {
    const auto parent = std::ranges::find_first_of(order, graph.eliminate(variable));
    if (parent != order.end()) {
      parents[variable] = *parent;
    }
  }
  return parents;
}

/// Appends the descendants of `parent`, children before their parents and each subtree together.
void append_subtrees(const Forest& parents, std::optional<std::size_t> parent,
                     std::vector<std::size_t>& order) {
  for (std::size_t variable = parents.size(); variable-- > 0;) {
    if (parents[variable] == parent) {
      append_subtrees(parents, variable, order);
      order.push_back(variable);
    }
  }
}

}  // namespace

Forest arrange(const Box& whole, std::span<const Clause> clauses, Budget& budget) {
  const std::size_t size = whole.domains().size();
  Graph all(size);
  // A running total links everything to everything, which would hide the other clauses' structure.
  Graph local(size);
  std::vector<Role> roles(size);
  for (const Clause& clause : clauses) {
    const std::vector<std::size_t> variables = clause.free_variables(whole.domains());
    all.link(variables);
    if (!is_running_total(clause.tree())) {
      local.link(variables);
    }
    for (const std::size_t variable : variables) {
      ++roles[variable].clauses;
    }
    mark_dividends(clause.tree(), roles);
  }
  const StateEstimate estimate(whole, clauses);
  std::vector<std::size_t> order;
  append_subtrees(forest_of(local, elimination_order(local, estimate, roles, budget)), std::nullopt,
                  order);
  return forest_of(all, order);
}

}  // namespace portune::space
