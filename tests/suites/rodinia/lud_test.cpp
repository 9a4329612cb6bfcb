#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration lud({
    .name = "lud",
    .least_configurations = 20'000,
    // Past the order up to which the host eliminates, so that the known factors are tested too.
    .odd_size = "524",
    .tiny_odd_size = "44",
    .smallest_size = "1",
    .variants = {"not local_panels and vector_width == 4 and block == 24 and group_x == 4"},
    .known_answers =
        {
            {.name = "LeavesLBelowU",
             .size = "3",
             .given = {{"matrix", {2, 1, 1, 4, 5, 4, -2, 11, 12}}},
             .expected = {{"matrix", {2, 1, 1, 2, 3, 2, -1, 4, 5}}}},
            // U's first row is the file's. The matrix is so ill-conditioned that a device passes
            // only if it rounds as the reference does.
            {.name = "FactorsRodiniasMatrix",
             .size = "64",
             .inputs = {"matrix=lud/64.dat"},
             .expected = {{"matrix", {0.726017, 0.656749, 0.0071, 0.522765}}},
             .tolerance = 1e-7},
        },
    .bugs = {{"APivotLeftOut", "int pivot = 0; pivot < block;", "int pivot = 1; pivot < block;"}},
    .refusals = {{.name = "AShortMatrix",
                  .files = {{"matrix", "2\n1 2\n3\n"}},
                  .complaint = "matrix:3: expected an entry of the matrix, but the file ends"}},
});

}  // namespace
}  // namespace portune::testing
