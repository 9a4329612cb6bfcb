#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration kmeans(
    {
        .name = "kmeans",
        .least_configurations = 5000,
        .odd_size = "1003x13x7x3",
        .tiny_odd_size = "301x5x3x2",
        .smallest_size = "1x1x1x1",
        .variants = {"local_points and local_centres and atomic_sums and group_size == 96 and "
                     "vector_width == 2 and centres_at_once == 3"},
        .known_answers =
            {
                // The point at 1 is as near to 0 as to 2, and none is near 90.
                {.name = "GivesATieToTheFirstCentreAndLeavesAnEmptyOne",
                 .size = "6x1x3x1",
                 .given = {{"rows", {0, 2, 1, 10, 12, 5}}, {"centres", {0, 2, 90}}},
                 .expected = {{"membership", {0, 1, 0, 1, 1, 1}}, {"centres", {0.5, 7.25, 90}}}},
                {.name = "MovesAPointInTheSecondRound",
                 .size = "6x1x2x2",
                 .given = {{"rows", {0, 2, 1, 10, 12, 5}}, {"centres", {0, 2}}},
                 .expected = {{"membership", {0, 0, 0, 1, 1, 1}}, {"centres", {1, 9}}}},
                // From Lloyd's algorithm in double precision.
                {.name = "ClustersRodiniasPoints",
                 .size = "clusters=5,rounds=4",
                 .inputs = {"points=kmeans/100.txt"},
                 .expected = {{"membership", {2, 3, 4, 3, 4, 2, 1, 3, 3, 4, 1, 1, 1, 1, 3, 1}},
                              {"centres", {0, 303, 150638, 0}}}},
            },
        .bugs = {{"APointLeftOutOfTheSums", "in_team ? team : count", "in_team ? team+1:count"}},
        .refusals =
            {
                {.name = "MoreClustersThanPoints",
                 .size = "3x2x4",
                 .complaint = "more clusters than"},
                {.name = "RaggedPoints",
                 .files = {{"points", "1 0.5 2\n2 0.5\n"}},
                 .complaint = "points:2: this point has 1 features, and the first has 2"},
            },
    });

}  // namespace
}  // namespace portune::testing
