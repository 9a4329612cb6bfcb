// The fewest edges from node 0 to each node of a graph, by breadth-first search. Derived from
// Rodinia's benchmark of this name.

#include <algorithm>
#include <portune/plugin.hpp>
#include <portune/random.hpp>
#include <utility>

#include "bfs.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId { nodes, targets, costs, frontier, queued_nodes, reached, visited, found };

struct Node {
  std::int32_t first_edge;
  std::int32_t degree;
};

constexpr std::int32_t unreached = -1;
constexpr std::int64_t widest_vector = 16;

std::vector<Parameter> parameters() {
  return {
      {"expand_group", {32, 64, 96, 128, 192, 256, 512, 1024}, 256, Binding::launch},
      {"items_per_node", {1, 2, 3, 4, 6, 8}, 1},
      {"advance_group", {1, 32, 64, 96, 128, 256, 512}, 256, Binding::launch},
      {"vector_width", {1, 4, 8, widest_vector}, 1},
      {"loads_per_item", {1, 2, 3, 4, 8, 256}, 1, Binding::launch},
      {"queued", {false, true}, false},
      {"visited_bits", {false, true}, false},
      {"ordered_costs", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "32 <= advance_group * loads_per_item <= 4096",
      // An item must own whole bytes of the bits.
      "not visited_bits or vector_width >= 8",
      // Most nodes are not in the frontier, and one item is enough to see that.
      "queued or items_per_node <= 2",
  };
}

class BreadthFirstSearch final : public Workload {
 public:
  explicit BreadthFirstSearch(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"graph"}).front()) {
      read_graph(*file, setup);
    }
    read_sizes(setup,
               {{"nodes", m_nodes, {500, 100'000, 10'000'000}}, {"degree", m_degree, {3, 6, 6}}});
    require_indexable("nodes x degree", {m_nodes, m_degree});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t edges =
        m_given_nodes.empty() ? m_nodes * m_degree : std::ssize(m_given_targets);
    const std::int64_t flags = rounded_up(m_nodes, widest_vector);
    return {.name = "rodinia/bfs",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("nodes", ElementType::int32, 2 * m_nodes),
                        input_buffer("targets", ElementType::int32, edges),
                        updated_buffer("costs", ElementType::int32, m_nodes),
                        working_buffer("frontier", ElementType::uint8, flags),
                        working_buffer("queued_nodes", ElementType::int32, m_nodes),
                        working_buffer("reached", ElementType::uint8, flags),
                        working_buffer("visited", ElementType::uint8, flags),
                        scratch_buffer("found", ElementType::int32, 1)},
            .work = Work{static_cast<double>(edges), "edges",
                         static_cast<double>(4 * edges + 12 * m_nodes),
                         static_cast<double>(edges + m_nodes)}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    if (m_given_nodes.empty()) {
      draw_degrees(Elements<Node>(buffers[nodes]));
      fill_integers(buffers[targets].as<std::int32_t>(), targets, 0,
                    static_cast<std::int32_t>(m_nodes - 1));
    } else {
      std::ranges::copy(m_given_nodes, buffers[nodes].as<Node>().begin());
      std::ranges::copy(m_given_targets, buffers[targets].as<std::int32_t>().begin());
    }
    // These are the start at node 0 for flags and bits alike. The queue has its 0 already.
    std::ranges::fill(buffers[costs].as<std::int32_t>().subspan(1), unreached);
    buffers[frontier].as<std::uint8_t>().front() = 1;
    buffers[visited].as<std::uint8_t>().front() = 1;
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const Node> graph(buffers[nodes]);
    const Elements<const std::int32_t> target_of(buffers[targets]);
    const Elements<std::int32_t> cost(buffers[costs]);
    // Sweeping the nodes in order is several times as fast as following a queue through memory.
    bool grew = true;
    for (std::int32_t level = 0; std::exchange(grew, false); ++level) {
      for (std::int64_t node = 0; node < m_nodes; ++node) {
        for (std::int32_t edge = 0; cost[node] == level && edge < graph[node].degree; ++edge) {
          std::int32_t& target_cost = cost[target_of[graph[node].first_edge + edge]];
          if (target_cost == unreached) {
            target_cost = level + 1;
            grew = true;
          }
        }
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = with_helpers(bfs_cl)}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t expand_group = configuration.integer("expand_group");
    const std::int64_t advance_group = configuration.integer("advance_group");
    const std::int64_t loads = configuration.integer("loads_per_item");
    const std::int64_t tile = advance_group * loads * configuration.integer("vector_width");
    std::int32_t count = 1;
    for (std::int64_t level = 1; count > 0 && level <= m_nodes; ++level) {
      const std::int64_t candidates = configuration.flag("queued") ? count : m_nodes;
      queue.launch({.kernel = "expand",
                    .groups = {groups_for(candidates * configuration.integer("items_per_node"),
                                          expand_group)},
                    .group_size = {expand_group},
                    .arguments = {buffer(nodes), buffer(targets), buffer(frontier),
                                  buffer(queued_nodes), buffer(visited), buffer(reached),
                                  buffer(costs), int_argument(candidates), int_argument(level)}});
      count = 0;
      queue.write(found, 0, std::as_bytes(std::span(&count, 1)));
      queue.launch(
          {.kernel = "advance",
           .groups = {groups_for(m_nodes, tile)},
           .group_size = {advance_group},
           .arguments = {buffer(reached), buffer(frontier), buffer(queued_nodes), buffer(visited),
                         buffer(costs), buffer(found), int_argument(m_nodes), int_argument(level),
                         int_argument(loads)}});
      queue.read(found, 0, std::as_writable_bytes(std::span(&count, 1)));
    }
  }

 private:
  /// The nodes, a source and the edges. As in Rodinia, the source and the weights have no effect.
  void read_graph(const InputFile& file, Setup& setup) {
    NumberReader reader(file);
    const auto next = [&](std::string_view what, std::int64_t least, std::int64_t most) {
      return static_cast<std::int32_t>(reader.integer(what, least, most));
    };
    const std::int64_t count = next("a number of nodes", 1, most_elements);
    std::int64_t edges_in_use = 1;
    while (std::ssize(m_given_nodes) < count) {
      const std::int32_t first = next("a first edge", 0, most_elements);
      m_given_nodes.push_back({first, next("a degree", 0, most_elements - first)});
      edges_in_use = std::max<std::int64_t>(edges_in_use, first + m_given_nodes.back().degree);
    }
    next("a source", 0, count - 1);
    const std::int64_t edges = next("a number of edges", edges_in_use, most_elements);
    while (std::ssize(m_given_targets) < edges) {
      m_given_targets.push_back(next("an edge's target", 0, count - 1));
      reader.real("an edge's weight");
    }
    reader.expect_end();
    setup.fix_size({"nodes", count});
    setup.fix_size({"degree", groups_for(edges, count)});
  }

  /// Each second node makes up for the one before, so the mean is exact.
  void draw_degrees(Elements<Node> graph) const {
    std::int64_t first = 0;
    for (std::int64_t node = 0; node < m_nodes; ++node) {
      std::int64_t degree = (node + 1) * m_degree - first;
      if (node % 2 == 0 && node + 1 < m_nodes) {
        const double draw = random_unit(nodes, static_cast<std::uint64_t>(node));
        degree = 1 + static_cast<std::int64_t>(draw * static_cast<double>(2 * m_degree - 1));
      }
      graph[node] = {static_cast<std::int32_t>(first), static_cast<std::int32_t>(degree)};
      first += degree;
    }
  }

  std::int64_t m_nodes = 0;
  std::int64_t m_degree = 0;
  /// The input file's graph, if there is one.
  std::vector<Node> m_given_nodes;
  std::vector<std::int32_t> m_given_targets;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::BreadthFirstSearch);
