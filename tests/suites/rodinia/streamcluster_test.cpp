#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

// The points at 0 and 10 open. That at 1 then replaces the first, for a gain of 3, and that at 11
// would gain nothing.
const std::vector<Contents> five_points{
    {"coordinates", {0, 1, 2, 10, 11}}, {"candidates", {0, 3, 1, 4}}, {"price", {0, 20, 100}}};

const Registration streamcluster({
    .name = "streamcluster",
    .least_configurations = 10'000,
    .odd_size = "1003x13x6x11x5",
    .tiny_odd_size = "131x5x3x3x3",
    .smallest_size = "1x1x1x1x1",
    .variants = {"batch == 3 and vector_width == 4 and vectors_per_item == 2 and trial_group == 1 "
                 "and not local_candidates"},
    .known_answers =
        {
            {.name = "ReplacesACentreAndRaisesThePriceOfTooMany",
             .size = "5x1x1x1x4",
             .given = five_points,
             .expected = {{"centres", {1, 3, -1}},
                          {"slot_of", {0, 0, 0, 1, 1}},
                          {"costs", {1, 0, 1, 0, 1}},
                          {"price", {20, 60, 100}}}},
            {.name = "LowersThePriceOfTooFew",
             .size = "5x1x6x1x4",
             .given = five_points,
             .expected = {{"price", {0, 10, 20}}}},
        },
    .bugs = {{"NoRefundForClosing", "gain += refunds[other];", ""}},
});

}  // namespace
}  // namespace portune::testing
