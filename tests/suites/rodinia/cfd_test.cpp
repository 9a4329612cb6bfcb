#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration cfd({
    .name = "cfd",
    .least_configurations = 1000,
    .odd_size = "2012x3",
    .tiny_odd_size = "204x1",
    .smallest_size = "1x1",
    .variants = {"vector_width == 4 and fuse_advance and not stored_step_factors and "
                 "unrolled_faces == 1"},
    // From Rodinia's formulas in double precision. The first cell meets the second, a wall and the
    // far field.
    .known_answers = {{.name = "AdvancesTwoCellsWithEveryKindOfFace",
                       .size = "2x1",
                       .given = {{"volumes", {0.25, 1}},
                                 {"neighbours", {1, 0, -1, -2, -2, -2, -2, -2}},
                                 {"normals", {-0.25, 0.25,  0,    0,     0,     0,    0,     0,
                                              0.25,  -0.25, 0,    0,     0,     0,    0,     0,
                                              0.25,  -0.25, 0.25, -0.25, -0.25, 0.25, -0.25, 0.25}},
                                 {"states", {1, 2, 0.5, 0, 0, 1, 0, -1, 3, 4}}},
                       .expected = {{"states",
                                     {1.081746, 1.967039, 0.544038, -0.021548, 0.031194, 0.987799,
                                      -0.024133, -0.987702, 3.209421, 3.930175}}},
                       .tolerance = 1e-6}},
    .bugs = {{"AWallThatIsOpen", "#define WALL (-1)", "#define WALL (-3)"}},
    .refusals = {{.name = "ANeighbourPastTheLastCell",
                  .files = {{"mesh", "1\n0.5\n0 1 0 0\n2 0 1 0\n"}},
                  .complaint = "mesh:4: expected a neighbour from"}},
});

}  // namespace
}  // namespace portune::testing
