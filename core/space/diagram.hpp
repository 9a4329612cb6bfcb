// A decision diagram with counts: the compact form of a set of configurations.
//
// The variables form a forest, in which siblings are independent once their ancestors have values.
// Each variable has a layer of states. A state stands for every way to assign the variable and its
// descendants, and is shared by all assignments of the ancestors that leave the same ways open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "core/space/domain.hpp"

namespace portune::space {

using Count = std::uint64_t;
using StateId = std::uint32_t;

/// Counts stop growing here.
constexpr Count too_many = std::numeric_limits<Count>::max();
[[nodiscard]] Count saturating_product(Count left, Count right);

/// Consecutive values that lead to the same state of each child.
struct Run {
  /// The number of the state's assignments that belong to earlier runs.
  Count before = 0;
  Ranks ranks;
};

struct State {
  Count count = 0;
  std::uint32_t first_run = 0;
  std::uint32_t end_run = 0;
};

struct Layer {
  std::vector<std::size_t> children;
  std::vector<State> states;
  std::vector<Run> runs;
  /// For each run, a state of each child.
  std::vector<StateId> targets;

  void add_state();
  /// Extends the last state by values above those that it has, each of which has `weight`
  /// completions. Returns the bytes that this took.
  std::size_t add_values(std::span<const Rank> ranks, std::span<const StateId> child_states,
                         Count weight);

  [[nodiscard]] std::span<const Run> runs_of(StateId state) const;
  [[nodiscard]] std::span<const StateId> targets_of(const Run& run) const;

 private:
  std::size_t add_run(Ranks ranks, std::span<const StateId> child_states, Count weight);
};

class Diagram {
 public:
  /// The empty set.
  Diagram() = default;
  /// There is a layer for each variable. That of a root has one state.
  Diagram(std::vector<Layer> layers, std::vector<std::size_t> roots);
  /// Exactly these assignments, each of which has a rank for every variable.
  [[nodiscard]] static Diagram listing(std::vector<std::vector<Rank>> assignments);

  [[nodiscard]] Count size() const { return m_size; }
  /// A rank for each variable. Requires `index < size()` and `size() < too_many`.
  [[nodiscard]] std::vector<Rank> at(Count index) const;
  [[nodiscard]] std::optional<Count> find(std::span<const Rank> ranks) const;

 private:
  /// A state of each of some siblings. Their indices combine as digits, the first the highest.
  struct Product {
    std::span<const std::size_t> variables;
    std::span<const StateId> states;
  };

  [[nodiscard]] Count count(Product product) const;
  void decode(Product product, Count index, std::span<Rank> ranks) const;
  [[nodiscard]] std::optional<Count> encode(Product product, std::span<const Rank> ranks) const;

  std::vector<Layer> m_layers;
  std::vector<std::size_t> m_roots;
  std::vector<StateId> m_root_states;
  Count m_size = 0;
};

}  // namespace portune::space
