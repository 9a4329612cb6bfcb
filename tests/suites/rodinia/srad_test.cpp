#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration srad({
    .name = "srad",
    .least_configurations = 20'000,
    .odd_size = "37x44x5",
    .tiny_odd_size = "13x44x2",
    .smallest_size = "1x1x1",
    .variants = {"stored_planes == 0 and fuse_sums and vector_width == 4 and cells_y == 3 and "
                 "group_x * group_y == 24"},
    // The first and the last are from Rodinia's formulas in double precision.
    .known_answers =
        {
            {.name = "SmoothsSixPixels",
             .size = "2x3x2",
             .given = {{"image", {0, 255, 100, 50, 60, 200}}},
             .expected = {{"image", {29.2448, 210.8911, 151.6106, 44.6374, 113.4293, 163.6057}}},
             .tolerance = 1e-4},
            {.name = "LeavesABlankImageAlone",
             .size = "2x2x3",
             .given = {{"image", {90, 90, 90, 90}}},
             .expected = {{"image", {90, 90, 90, 90}}},
             .tolerance = 1e-4},
            {.name = "SmoothsRodiniasImage",
             .size = "steps=10",
             .inputs = {"image=srad/image.pgm"},
             .expected = {{"image", {136.4024, 137.9129, 139.139, 139.7673}}},
             .tolerance = 2e-4},
        },
    .bugs = {{"ItsOwnCoefficientForTheSouths", "own[j + 1] * to.south", "own[j] * to.south"}},
    .refusals =
        {
            {.name = "ABinaryImage",
             .files = {{"image", "P5\n1 1\n255\nA"}},
             .complaint = "image:1: a PGM image in text form starts with P2"},
            {.name = "ALevelPastWhite",
             .files = {{"image", "P2\n# 2 pixels\n2 1\n15\n15 16\n"}},
             .complaint = "image:5: expected a grey level from 0 to 15, but found '16'"},
        },
});

}  // namespace
}  // namespace portune::testing
