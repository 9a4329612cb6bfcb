#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration lava_md({
    .name = "lavaMD",
    .least_configurations = 2000,
    .odd_size = "3x2x4x37",
    .tiny_odd_size = "3x1x2x13",
    .smallest_size = "1x1x1x1",
    .variants = {"teams == 3 and vector_width == 4 and vectors_per_item == 2 and whole_warps and "
                 "not local_boxes and unroll_others == 2"},
    .known_answers =
        {
            // Three boxes in a row hold A, B and C. Then r is 1 for AA and BB, 2 for AB, 1.5 for BC
            // and 0 for CC, and a pair's potential is the charge times exp(-r / 2).
            {.name = "ReachesAdjacentBoxesOnly",
             .size = "1x3x1x1",
             .given = {{"particles", {1, 1, 0, 0, 1, 0, 1, 0, 0.5, 0, 0, 1}},
                       {"charges", {1, 2, 4}}},
             .expected = {{"effects",
                           {1.34229, 1.47152, -1.47152, 0, 3.47041, -0.73576, 4.51469, -3.77893,
                            4.94473, 0, -1.88947, 1.88947}}},
             .tolerance = 1e-5},
        },
    .bugs = {{"TheLastParticleLeftOut", "(team + 1) * share, per_box)",
              "team*share+share, per_box-1)"}},
    .refusals = {{.name = "ACrowdedBox", .size = "per_box=257", .complaint = "per_box is 257"}},
});

}  // namespace
}  // namespace portune::testing
