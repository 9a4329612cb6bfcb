#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration bfs(
    {
        .name = "bfs",
        .least_configurations = 10'000,
        .odd_size = "10007x3",
        .tiny_odd_size = "503x3",
        .smallest_size = "1x1",
        .variants = {"queued and visited_bits and ordered_costs and items_per_node == 3 and "
                     "advance_group == 96 and loads_per_item == 3"},
        .known_answers =
            {
                // The edges are 0-1, 0-2, 1-2, 2-3 and 4-0, and each is one way.
                {.name = "TakesTheShortWayAndFollowsNoEdgeBackwards",
                 .size = "5x1",
                 .given = {{"nodes", {0, 2, 2, 1, 3, 1, 4, 0, 4, 1}}, {"targets", {1, 2, 2, 3, 0}}},
                 .expected = {{"costs", {0, 1, 1, 2, -1}}}},
                // From a search in Python.
                {.name = "SearchesRodiniasGraph",
                 .size = "small",
                 .inputs = {"graph=bfs/graph4096.txt"},
                 .expected = {{"costs", {0, 4, 6, 5, 5, 5, 4, 5, 4, 5, 5, 5, 5, 4}}}},
            },
        .bugs = {{"ALastEdgeLeftOut", "edge < node.y;", "edge<node.y-1;"}},
        .refusals =
            {
                {.name = "AnEdgeToNoNode",
                 .files = {{"graph", "2\n0 1\n1 0\n0\n1\n2 5\n"}},
                 .complaint = "graph:6: expected an edge's target from 0 to 1"},
                {.name = "FewerEdgesThanTheNodesUse",
                 .files = {{"graph", "2\n0 1\n1 2\n0\n1\n1 5\n"}},
                 .complaint = "graph:5: expected a number of edges from 3"},
            },
    });

}  // namespace
}  // namespace portune::testing
