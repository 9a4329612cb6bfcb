#include "core/space/diagram.hpp"

#include <algorithm>
#include <utility>

namespace portune::space {
namespace {

using Assignments = std::span<const std::vector<Rank>>;

/// Adds a branch to a chain of layers. The assignments are sorted, and agree before `variable`.
StateId add_branch(std::vector<Layer>& layers, std::size_t variable, Assignments assignments) {
  Layer& layer = layers[variable];
  layer.add_state();
  const auto rank_in = [variable](const std::vector<Rank>& ranks) { return ranks[variable]; };
  while (!assignments.empty()) {
    const Rank rank = rank_in(assignments.front());
    const Assignments alike(assignments.begin(),
                            std::ranges::upper_bound(assignments, rank, {}, rank_in));
    std::vector<StateId> below;
    below.reserve(layer.children.size());
    for (const std::size_t child : layer.children) {
      below.push_back(add_branch(layers, child, alike));
    }
    layer.add_values({&rank, 1}, below, alike.size());
    assignments = assignments.subspan(alike.size());
  }
  return static_cast<StateId>(layer.states.size() - 1);
}

}  // namespace

Count saturating_product(Count left, Count right) {
  Count product = 0;
  return __builtin_mul_overflow(left, right, &product) ? too_many : product;
}

void Layer::add_state() {
  const auto next_run = static_cast<std::uint32_t>(runs.size());
  states.push_back({.first_run = next_run, .end_run = next_run});
}

std::size_t Layer::add_values(std::span<const Rank> ranks, std::span<const StateId> child_states,
                              Count weight) {
  if (const Ranks hull{ranks.front(), ranks.back() + 1}; hull.size() == ranks.size()) {
    return add_run(hull, child_states, weight);
  }
  std::size_t bytes = 0;
  for (const Rank rank : ranks) {
    bytes += add_run({rank, rank + 1}, child_states, weight);
  }
  return bytes;
}

std::size_t Layer::add_run(Ranks ranks, std::span<const StateId> child_states, Count weight) {
  State& state = states.back();
  const Count before = state.count;
  state.count += std::min(saturating_product(ranks.size(), weight), too_many - before);
  if (before > 0 && runs.back().ranks.end == ranks.first &&
      std::ranges::equal(targets_of(runs.back()), child_states)) {
    runs.back().ranks.end = ranks.end;
    return 0;
  }
  runs.push_back({before, ranks});
  targets.insert(targets.end(), child_states.begin(), child_states.end());
  ++state.end_run;
  return sizeof(Run) + child_states.size_bytes();
}

std::span<const Run> Layer::runs_of(StateId state) const {
  return {runs.begin() + states[state].first_run, runs.begin() + states[state].end_run};
}

std::span<const StateId> Layer::targets_of(const Run& run) const {
  const auto number = static_cast<std::size_t>(&run - runs.data());
  return std::span(targets).subspan(number * children.size(), children.size());
}

Diagram::Diagram(std::vector<Layer> layers, std::vector<std::size_t> roots)
    : m_layers(std::move(layers)),
      m_roots(std::move(roots)),
      m_root_states(m_roots.size()),
      m_size(count({m_roots, m_root_states})) {}

Diagram Diagram::listing(std::vector<std::vector<Rank>> assignments) {
  if (assignments.empty()) {
    return {};
  }
  std::vector<Layer> layers(assignments.front().size());
  if (layers.empty()) {
    return {{}, {}};
  }
  for (std::size_t variable = 1; variable < layers.size(); ++variable) {
    layers[variable - 1].children = {variable};
  }
  std::ranges::sort(assignments);
  assignments.erase(std::ranges::unique(assignments).begin(), assignments.end());
  add_branch(layers, 0, assignments);
  return {std::move(layers), {0}};
}

std::vector<Rank> Diagram::at(Count index) const {
  std::vector<Rank> ranks(m_layers.size());
  decode({m_roots, m_root_states}, index, ranks);
  return ranks;
}

std::optional<Count> Diagram::find(std::span<const Rank> ranks) const {
  return m_size == 0 ? std::nullopt : encode({m_roots, m_root_states}, ranks);
}

Count Diagram::count(Product product) const {
  Count total = 1;
  for (std::size_t i = 0; i < product.variables.size(); ++i) {
    const Layer& layer = m_layers[product.variables[i]];
    total = saturating_product(total, layer.states[product.states[i]].count);
  }
  return total;
}

void Diagram::decode(Product product, Count index, std::span<Rank> ranks) const {
  for (std::size_t i = product.variables.size(); i-- > 0;) {
    const Layer& layer = m_layers[product.variables[i]];
    const Count base = layer.states[product.states[i]].count;
    const Count digit = index % base;
    index /= base;

    const auto runs = layer.runs_of(product.states[i]);
    const Run& run = *std::prev(std::ranges::upper_bound(runs, digit, {}, &Run::before));
    const Product below{layer.children, layer.targets_of(run)};
    const Count weight = count(below);
    ranks[product.variables[i]] =
        run.ranks.first + static_cast<Rank>((digit - run.before) / weight);
    decode(below, (digit - run.before) % weight, ranks);
  }
}

std::optional<Count> Diagram::encode(Product product, std::span<const Rank> ranks) const {
  Count index = 0;
  for (std::size_t i = 0; i < product.variables.size(); ++i) {
    const Layer& layer = m_layers[product.variables[i]];
    const Rank rank = ranks[product.variables[i]];
    const auto runs = layer.runs_of(product.states[i]);
    const auto run =
        std::ranges::upper_bound(runs, rank, {}, [](const Run& one) { return one.ranks.end; });
    if (run == runs.end() || rank < run->ranks.first) {
      return std::nullopt;
    }
    const Product below{layer.children, layer.targets_of(*run)};
    const std::optional<Count> rest = encode(below, ranks);
    if (!rest) {
      return std::nullopt;
    }
    const Count digit = run->before + (rank - run->ranks.first) * count(below) + *rest;
    index = index * layer.states[product.states[i]].count + digit;
  }
  return index;
}

}  // namespace portune::space
