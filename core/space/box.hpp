#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/space/budget.hpp"
#include "core/space/domain.hpp"
#include "core/space/interval.hpp"

namespace portune::space {

/// A set of configurations: for each variable, consecutive values of its domain.
class Box {
 public:
  /// Holds everything at first. Evaluations are charged to `budget`.
  Box(std::span<const Domain> domains, Budget& budget);

  void narrow(std::size_t variable, Ranks ranks);
  void widen(std::size_t variable) { narrow(variable, {0, m_domains[variable].size()}); }

  [[nodiscard]] std::span<const Domain> domains() const { return m_domains; }
  [[nodiscard]] Ranks ranks(std::size_t variable) const { return m_ranks[variable]; }
  /// Whether each variable that `node` reads has one value.
  [[nodiscard]] bool fixes(const expression::Node& node) const;

  /// Of `node` over the whole box.
  [[nodiscard]] Interval bounds(const expression::Node& node) const;
  /// The exact truth of a node that the box fixes. Throws expression::Fault.
  [[nodiscard]] bool is_true(const expression::Node& node) const;

 private:
  [[nodiscard]] Interval bounds_of(const expression::Node& node) const;
  [[nodiscard]] Interval operation(const expression::Node& node) const;
  [[nodiscard]] Interval inferred(const expression::Node& node) const;
  [[nodiscard]] Interval binary(const expression::Node& node) const;
  [[nodiscard]] Interval short_circuit(const expression::Node& node) const;
  [[nodiscard]] Interval conditional(const expression::Node& node) const;
  [[nodiscard]] Interval call(const expression::Node& node) const;
  [[nodiscard]] Interval evaluated(const expression::Node& node) const;
  [[nodiscard]] bool has_no_multiple(const Interval& dividend,
                                     const expression::Node& product) const;
  [[nodiscard]] expression::Datum evaluate(const expression::Node& node,
                                           expression::Heap& heap) const;

  std::span<const Domain> m_domains;
  Budget& m_budget;
  std::vector<Ranks> m_ranks;
  std::vector<Interval> m_intervals;
  /// Up to date for the variables that have one value.
  std::vector<Value> m_values;
};

}  // namespace portune::space
