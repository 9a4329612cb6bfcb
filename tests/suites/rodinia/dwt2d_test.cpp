#include <string>

#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

/// The header of a BMP file of 2 x 3 pixels.
std::string bitmap_header(char bits_per_pixel) {
  std::string header(54, '\0');
  header.replace(0, 2, "BM");
  header[10] = 54;
  header[18] = 2;
  header[22] = 3;
  header[28] = bits_per_pixel;
  return header;
}

const Registration dwt2d({
    .name = "dwt2d",
    .least_configurations = 5000,
    .odd_size = "77x203x3",
    .tiny_odd_size = "19x37x2",
    .smallest_size = "1x1x1",
    .variants = {"not local_window and fuse_split and pairs_x == 3 and pairs_y == 2"},
    // Both are from lifting a padded copy in place, as the standard describes it.
    .known_answers =
        {
            {.name = "RoundsDownAndMirrorsAnOddEdge",
             .size = "2x3x2",
             .given = {{"pixels",
                        {138, 0, 0, 121, 0, 0, 130, 0, 0, 128, 0, 0, 255, 0, 0, 0, 0, 0}}},
             // The red plane, and the green one, which is flat.
             .expected = {{"bands", {16, -68, 89, 92, -28, 204, -128, 0, 0, 0, 0, 0}}}},
            {.name = "TransformsRodiniasPicture",
             .size = "levels=6",
             .inputs = {"picture=dwt2d/192.bmp"},
             .expected = {{"bands", {9, 1, 3, -20, -20, -19}}}},
        },
    .bugs = {{"RoundingTowardsZero", "(before + after) >> 1", "(before + after) / 2"}},
    .refusals =
        {
            {.name = "AnotherFormat", .files = {{"picture", "P6"}}, .complaint = "not a BMP file"},
            {.name = "APalette",
             .files = {{"picture", bitmap_header(8)}},
             .complaint = "picture: a BMP file must be uncompressed, with 24 bits a pixel"},
            {.name = "AShortPicture",
             .files = {{"picture", bitmap_header(24) + std::string(23, 'x')}},
             .complaint = "does not hold the 2 x 3 pixels"},
        },
});

}  // namespace
}  // namespace portune::testing
