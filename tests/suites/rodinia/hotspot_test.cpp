#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration hotspot({
    .name = "hotspot",
    .least_configurations = 20'000,
    .odd_size = "67x45x23",
    .tiny_odd_size = "29x35x5",
    .smallest_size = "1x1x1",
    .variants = {"local_tiles == 0 and vector_width == 4 and cells_y == 3"},
    // On Rodinia's 1024 x 1024 chip, dt/C = 1.365333, Rx = Ry = 10 and Rz = 20480. The air is
    // at 80.
    .known_answers =
        {
            {.name = "SpreadsAHotCornerToItsTwoNeighboursAndTheAir",
             .size = "2x3x1",
             .given = {{"power", {0, 0, 0, 0, 0, 0}}, {"temperature", {180, 80, 80, 80, 80, 80}}},
             .expected = {{"temperature", {152.68667, 93.65333, 80, 93.65333, 80, 80}}},
             .tolerance = 1e-4},
            {.name = "WarmsOnlyThePoweredCell",
             .size = "2x3x1",
             .given = {{"power", {0, 0, 0, 0, 0, 3}}, {"temperature", {80, 80, 80, 80, 80, 80}}},
             .expected = {{"temperature", {80, 80, 80, 80, 80, 84.096}}},
             .tolerance = 1e-4},
            // From Rodinia's formula in double precision. A float's step at 323 is 3e-5.
            {.name = "CoolsRodiniasChip",
             .size = "steps=11",
             .inputs = {"temperature=hotspot/temp_64", "power=hotspot/power_64"},
             .expected = {{"temperature", {323.68729, 323.72007, 323.76598, 323.81664}}},
             .tolerance = 2e-4},
        },
    .bugs =
        {
            {"OneStepTooMany", "if (step < steps)", "if (step <=steps)"},
            {"OneStepTooFew", "if (step < steps)", "if (steps > 1)"},
            {"AWrongEdge", "first_x = max(-left, 0)", "first_x = 0"},
            {.name = "AMissingBarrier",
             .right = "#if local_tiles == 1",
             .wrong = "#if 0",
             .oclgrind_report = "data race"},
            {.name = "AReadPastTheLastRow",
             .right = "clamp(top + y, 0, rows - 1)",
             .wrong = "clamp(top + y, 0, rows)",
             .oclgrind_report = "Invalid read"},
        },
    .refusals =
        {
            {.name = "AnEmptyChip", .size = "columns=0", .complaint = "columns is 0"},
            {.name = "AHugeChip", .size = "65536", .complaint = "rows x columns must be at most"},
            {.name = "OneFileAlone", .files = {{"power", "1"}}, .complaint = "go together"},
            {.name = "AnOblongFile",
             .files = {{"temperature", "1\n2\n"}, {"power", "1\n2\n"}},
             .complaint = "temperature:2: 2 values do not make a square grid"},
            {.name = "FilesOfUnequalLength",
             .files = {{"temperature", "1\n"}, {"power", "1\n2\n"}},
             .complaint = "power:2: expected the end of the file"},
        },
});

}  // namespace
}  // namespace portune::testing
