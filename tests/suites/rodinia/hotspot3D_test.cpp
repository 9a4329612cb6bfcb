#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration hotspot3d({
    .name = "hotspot3D",
    .least_configurations = 20'000,
    .odd_size = "37x44x7x5",
    .tiny_odd_size = "11x28x3x5",
    .smallest_size = "1x1x1x1",
    .variants = {"fused_steps == 3 and group_x * group_y <= 256 and cells_x * cells_y == 2",
                 "vector_width == 4 and cells_y == 3 and cells_z == 3"},
    // Both are from Rodinia's formula in double precision. A float's step at 330 is 3e-5.
    .known_answers =
        {
            {.name = "SpreadsAHotCornerAlongEachAxisAndWarmsThePoweredCell",
             .size = "2x2x2x1",
             .given = {{"power", {0, 0, 0, 0, 0, 0, 0, 3}},
                       {"temperature", {180, 80, 80, 80, 80, 80, 80, 80}}},
             .expected = {{"temperature",
                           {152.66667, 93.65333, 80.01333, 80, 93.65333, 80, 80, 84.096}}},
             .tolerance = 3e-5},
            {.name = "CoolsRodiniasChip",
             .size = "64x64x8x11",
             .inputs = {"temperature=hotspot3D/temp_64x8", "power=hotspot3D/power_64x8"},
             .expected = {{"temperature", {334.34405, 328.07138, 327.26387, 338.0338}}},
             .tolerance = 2e-4},
        },
    .bugs = {{"TheWrongLayerBelow", "below[j] = strip[j + 1];", "below[j] = above[j];"}},
    .refusals = {{.name = "FilesOfAnotherShape",
                  .size = "1x1x3",
                  .files = {{"temperature", "1\n2\n"}, {"power", "1\n2\n"}},
                  .complaint = "temperature:2: there are 2 values, but --size makes"}},
});

}  // namespace
}  // namespace portune::testing
