#include "tests/suites/workload_tests.hpp"

namespace portune::testing {
namespace {

const Registration hybridsort({
    .name = "hybridsort",
    .least_configurations = 10'000,
    .odd_size = "50021",
    .tiny_odd_size = "1103",
    .smallest_size = "1",
    // A bucket is then several blocks at the odd size.
    .variants = {"buckets == 64 and group_size == 32 and run_length == 7 and local_runs == 1 and "
                 "split_merges and deal_group == 1"},
    .known_answers = {{.name = "SortsNegativeAndRepeatedValues",
                       .size = "6",
                       .given = {{"values", {2.5, -1, 0, 2.5, -7, 1}}},
                       .expected = {{"sorted", {-7, -1, 0, 1, 2.5, 2.5}}}}},
    .bugs = {{"ASweepTooFew", "sweep = 0; sweep < run_length", "sweep = 1; sweep < run_length"}},
    .refusals = {{.name = "AValueThatHasNoOrder",
                  .files = {{"values", "1\nnan\n"}},
                  .complaint = "values:2: expected a value"}},
});

}  // namespace
}  // namespace portune::testing
