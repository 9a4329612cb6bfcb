#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

/// A black frame of 20 x 20, but for a pixel that only a disc around 4, 4 covers here.
std::vector<double> frame_with_a_speck() {
  std::vector<double> pixels(400);
  pixels[4] = 1;
  return pixels;
}

const Registration particlefilter(
    {
        .name = "particlefilter",
        .least_configurations = 500,
        .odd_size = "5003x37x5",
        .tiny_odd_size = "601x17x2",
        .smallest_size = "1x9x1",
        .variants = {"map_discs and unroll_disc and resume_search and group_size == 96 and "
                     "particles_per_item == 3"},
        .known_answers =
            {
                // The disc sets out from 32, 32 and moves by 1, -2.
                {.name = "FollowsTheDisc",
                 .size = "20000x64x4",
                 .expected = {{"track", {33, 30, 34, 28, 35, 26, 36, 24}}},
                 .tolerance = 0.1},
                // With no noise in their moves, the first and the third particle land on the disc
                // at 11, 8, a quarter of a pixel to each side. A pixel is 256.
                {.name = "DrawsOnlyTheParticlesOnTheDisc",
                 .size = "4x20x1",
                 .given = {{"normals", std::vector<double>(4096)},
                           {"positions", {2624, 2560, 1280, 3072, 2496, 2560, 2560, 4352}}},
                 .expected = {{"positions", {2880, 2048, 2880, 2048, 2752, 2048, 2752, 2048}},
                              {"track", {11, 8}}}},
                // The first particle lands on 4, 4, and weighs as much as the three on 11, 8.
                {.name = "DrawsInProportionToTheWeights",
                 .size = "4x20x1",
                 .given = {{"normals", std::vector<double>(4096)},
                           {"video", frame_with_a_speck()},
                           {"weights", {3, 1}},
                           {"positions", {768, 1536, 2560, 2560, 2560, 2560, 2560, 2560}}},
                 .expected = {{"positions", {1024, 1024, 1024, 1024, 2816, 2048, 2816, 2048}},
                              {"track", {7.5, 6}}}},
            },
        .bugs = {{"MarksThatStartAtZero", "spacing[0] + spacing[1])", "spacing[0])"},
                 {"AllOrNothingWeights", "weights[min(peak - brightness[particle], WEIGHTS - 1)]",
                  "(peak == brightness[particle] ? 65536 : 0)"}},
    });

}  // namespace
}  // namespace portune::testing
