#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration nn({
    .name = "nn",
    .least_configurations = 2000,
    .odd_size = "20011x50",
    .tiny_odd_size = "4999x3",
    .smallest_size = "1x1",
    .variants = {"vector_width == 4 and group_size == 96 and loads_per_item == 3 and not "
                 "atomic_minimum and not store_distances"},
    .known_answers =
        {
            // The query is at 30, 90.
            {.name = "OrdersByDistanceAndThenByIndex",
             .size = "5x3",
             .given = {{"locations", {35, 102, 33, 94, 90, 30, 26, 87, 30, 91}}},
             .expected = {{"nearest", {4, 1, 3}}, {"distances", {1, 5, 5}}}},
            // The squares are 1, 4, 4 and 4. As bits, 1 is 0x3F800000 and 4 is 0x40800000.
            {.name = "SumsEveryRecord",
             .size = "4x1",
             .given = {{"locations", {31, 90, 32, 90, 30, 88, 28, 90}}},
             .expected = {{"checksum", {0x01000000}}}},
            // From sorting all the distances in double precision.
            {.name = "FindsRodiniasHurricanes",
             .size = "neighbours=5",
             .inputs = {"records=nn/cane4_0.db"},
             .expected = {{"nearest", {3505, 2195, 931, 8477, 10126}},
                          {"distances", {0.8, 1.44222, 1.86011, 1.90263, 1.92094}}},
             .tolerance = 2e-5},
        },
    .bugs = {{"AnItemLeftOut", "load * group_size + item;", "load + item / 2 * 2;"},
             {"TheLastTileLeftOut", "at < records; at +=", "at < 0; at +="},
             {"TheLastRecordLeftOut", "query, records - first)", "query, records-first-1)"}},
    .refusals =
        {
            {.name = "MoreNeighboursThanRecords",
             .size = "3x4",
             .complaint = "more neighbours than"},
            {.name = "AShortRecord",
             .files = {{"records",
                        "1992 3 22 0 7 ANNA 66.5\n1992 3 22 0 7 ANNA 66.5 79.2 129 899\n"}},
             .complaint = "records:1: a record has 10 fields"},
        },
});

}  // namespace
}  // namespace portune::testing
