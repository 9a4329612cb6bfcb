#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration nw({
    .name = "nw",
    .least_configurations = 5000,
    .odd_size = "301x277",
    .tiny_odd_size = "37x53",
    .smallest_size = "1x1x1",
    .variants = {"not local_tile and not stored_scores and group_size == 12 and cells_y == 3",
                 "local_tile and padding == 1 and cells_x == 3 and group_size * cells_y == 16"},
    // RCD against RD. The best is R on R for 5, a gap for -4, and D on D for 6.
    .known_answers = {{.name = "OpensAGapBetweenTwoMatches",
                       .size = "3x2x4",
                       .given = {{"down", {0, 3, 2}}, {"across", {0, 2}}},
                       .expected = {{"totals", {5, 1, 1, 2, -3, 7}}}}},
    .bugs = {{"NoGapFromTheWest", "max(north, previous[j + 1])", "north"}},
    .refusals = {{.name = "TotalsPastAnInt",
                  .size = "penalty=100000000",
                  .complaint = "(rows + columns) x penalty must be at most"}},
});

}  // namespace
}  // namespace portune::testing
