#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration gaussian({
    .name = "gaussian",
    .least_configurations = 20'000,
    // Past the order up to which the host eliminates, so that the known solution is tested too.
    .odd_size = "515",
    .tiny_odd_size = "23",
    .smallest_size = "1",
    .variants = {"not rows_first and vector_width == 8 and cells_y == 3 and fused_pivots == 4"},
    .known_answers =
        {
            // 2x + y = 1 and 4x + 5y = -7. A row has 16 elements.
            {.name = "SolvesTwoEquations",
             .size = "2",
             .given = {{"equations", {2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 5, -7}}},
             .expected = {{"solution", {2, -3}}}},
            // The file ends with its solution. Without pivoting, rounding grows this far.
            {.name = "SolvesRodiniasSystem",
             .size = "208",
             .inputs = {"system=gaussian/matrix208.txt"},
             .expected = {{"solution", {0.5, -0.4, -0.9, 0, 1, -0.9}}},
             .tolerance = 3e-3},
        },
    .bugs = {{"TheRightHandSideLeftOut", "if (column > order ||", "if (column >=order ||"}},
    .refusals = {{.name = "AMatrixAlone",
                  .files = {{"system", "2\n1 2\n3 4\n"}},
                  .complaint = "system:3: expected a right-hand side, but the file ends"}},
});

}  // namespace
}  // namespace portune::testing
