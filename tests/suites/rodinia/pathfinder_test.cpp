#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration pathfinder({
    .name = "pathfinder",
    .least_configurations = 10'000,
    .odd_size = "5004x44",
    .tiny_odd_size = "508x23",
    .smallest_size = "1x2",
    .variants = {"local_copies == 0 and vector_width == 4",
                 "local_copies == 2 and vector_width == 4 and fused_steps == 7 and "
                 "group_size == 96"},
    // After the second row the costs are 2, 10, 9 and 4. No path wraps around.
    .known_answers = {{.name = "StepsAsideByOneColumnAtMost",
                       .size = "4x3",
                       .given = {{"costs", {1, 5, 9, 3}}, {"wall", {1, 9, 6, 1, 7, 0, 2, 5}}},
                       .expected = {{"costs", {9, 2, 6, 9}}}}},
    .bugs = {{"NoStepToTheWest", "lasts[max(SLOT - 1, 0)]", "lasts[SLOT]"}},
    .refusals = {{.name = "ASingleRow", .size = "rows=1", .complaint = "rows is 1"}},
});

}  // namespace
}  // namespace portune::testing
