#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

std::vector<double> two_rows(double first, double second) {
  std::vector<double> values(16, first);
  values.resize(32, second);
  return values;
}

const Registration backprop(
    {
        .name = "backprop",
        .least_configurations = 10'000,
        .odd_size = "10007",
        .tiny_odd_size = "331",
        .smallest_size = "1",
        .variants = {"vector_width == 4 and forward_items == 24 and forward_rows == 6 and "
                     "adjust_rows == 3 and adjacent_rows"},
        .known_answers =
            {
                // Every unit receives 0 and gives 0.5. The output's delta is 0.25 * (0.1 - 0.5) =
                // -0.1, and that of the one hidden unit which it hears is 0.25 * 2 * -0.1.
                {.name = "LearnsAlongTheOnePathToTheOutput",
                 .size = "1",
                 .given = {{"inputs", {2, 1}},
                           {"weights", two_rows(0.5, -1)},
                           {"changes", two_rows(1, 0)},
                           {"output_weights", {2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1}},
                           {"output_changes", {0, 1}}},
                 .expected = {{"hidden", {0.5, 0.5}},
                              {"changes", {0.27, 0.3}},
                              {"weights", {0.77, 0.8}},
                              {"output_changes", {-0.015, 0.285}},
                              {"output_weights", {1.985, 0.285}}},
                 .tolerance = 2e-7},
            },
        .bugs = {{"AForgottenBias", "row < rows ? term : 0", "row<rows-1 ? term : 0"}},
    });

}  // namespace
}  // namespace portune::testing
