#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration b_plus_tree({
    .name = "b+tree",
    .least_configurations = 1000,
    .odd_size = "70001x1003x501x77",
    .tiny_odd_size = "1003x23x11x77",
    .smallest_size = "1x1x1x0",
    .variants = {"order == 12 and bisect and queries_per_team == 3",
                 "order == 24 and vector_width == 8 and queries_per_team == 2"},
    .known_answers =
        {
            {.name = "FindsKeysAndRangesWithBothEnds",
             .size = "5x4x3x4",
             .given = {{"keys", {2, 3, 7, 11, 20}},
                       {"records", {50, 51, 52, 53, 54}},
                       {"lookups", {1, 2, 8, 20}},
                       {"range_starts", {3, 12, 19}}},
             .expected = {{"found", {-1, 50, -1, 54}}, {"spans", {1, 2, 4, 0, 4, 1}}}},
            {.name = "TakesTheWidthFromRodiniasCommands",
             .size = "keys=4",
             .inputs = {"commands=b+tree/command.txt"},
             .given = {{"keys", {2, 3, 3003, 3004}}, {"range_starts", {3}}},
             .expected = {{"spans", {1, 2}}}},
        },
    .bugs = {{"ARangeThatEndsEarly", "+= width + 1;", "+= width;"}},
    .refusals =
        {
            {.name = "FewerKeysThanAnnounced",
             .files = {{"keys", "3\n1\n2\n"}},
             .complaint = "keys:3: expected a key, but the file ends"},
            {.name = "ACommandThatChangesTheTree",
             .files = {{"commands", "k 10\ni 5\n"}},
             .complaint = "commands:2: expected the commands 'k' and 'j'"},
        },
});

}  // namespace
}  // namespace portune::testing
