#include "core/space/order.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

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

void mark_dividends(const Node& node, std::vector<bool>& is_dividend) {
  if (node.form == expression::Form::binary && node.op >= Operator::divide &&
      node.op <= Operator::modulo) {
    for (const std::size_t variable : variables_of(node.operands[0])) {
      is_dividend[variable] = true;
    }
  }
  for (const Node& operand : node.operands) {
    mark_dividends(operand, is_dividend);
  }
}

/// From the leaves up: always the variable whose neighbours have the fewest combinations.
std::vector<std::size_t> elimination_order(const Graph& original, std::span<const Domain> domains,
                                           const std::vector<bool>& is_dividend) {
  Graph graph = original;
  const auto cost = [&](std::size_t variable) {
    std::size_t bits = 0;
    for (const std::size_t neighbour : graph.neighbours(variable)) {
      bits += static_cast<std::size_t>(std::bit_width(domains[neighbour].size() - 1));
    }
    // Multiples are found faster than divisors, so a dividend belongs below its divisors.
    return std::tuple(bits, !is_dividend[variable], original.neighbours(variable).size(),
                      domains.size() - variable);
  };
  std::vector<std::size_t> order(domains.size());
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

}  // namespace

Forest arrange(std::span<const Domain> domains, std::span<const Clause> clauses) {
  Graph graph(domains.size());
  std::vector<bool> is_dividend(domains.size());
  for (const Clause& clause : clauses) {
    graph.link(clause.free_variables(domains));
    mark_dividends(clause.tree(), is_dividend);
  }
  return forest_of(graph, elimination_order(graph, domains, is_dividend));
}

}  // namespace portune::space
