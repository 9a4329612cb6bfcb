// Sorts floats: a histogram gives pivots that deal them into buckets, and each bucket is then
// merge-sorted. Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <cmath>
#include <limits>
#include <portune/plugin.hpp>

#include "distribute.cl.hpp"
#include "merge.cl.hpp"
#include "scans.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId {
  values,
  sorted,
  range,
  histogram,
  pivots,
  tickets,
  starts,
  claims,
  dealt
};
enum Programs : std::size_t { distributing, merging };

constexpr std::int64_t bins = 1024;
constexpr std::int64_t most_buckets = 6000;
/// On average. A short input gets fewer buckets than the configuration asks for.
constexpr std::int64_t smallest_bucket = 64;
/// The items of a work-group that works on bins or buckets.
constexpr std::int64_t table_items = 128;

std::vector<Parameter> parameters() {
  return {
      {"buckets", {64, 256, 1024, 2048, 3000, 4096, most_buckets}, 1024, Binding::launch},
      {"deal_group", {1, 32, 128, 256, 512}, 32, Binding::launch},
      // A ticket counts a tile's values in 16 bits.
      {"deal_tile", {4096, 12'288, 32'768, 65'536}, 4096, Binding::launch},
      {"sample_one_in", {1, 8, 64}, 1, Binding::launch},
      {"group_size", {1, 32, 64, 96, 128, 256, 384, 512}, 256},
      {"run_length", {4, 7, 8, 11, 15, 16}, 4},
      {"local_runs", {0, 1, 2, 3, 4}, 0},
      {"split_merges", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      // There are then no more claims than values.
      "buckets <= deal_tile",
      "2 * 4 * group_size * run_length * local_runs <= 48000",
      "group_size > 1 or not (local_runs or split_merges)",
  };
}

class HybridSort final : public Workload {
 public:
  explicit HybridSort(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"values"}).front()) {
      m_given = NumberReader(*file).reals("a value");
      setup.fix_size({"values", std::ssize(m_given)});
    }
    // The kernel's int must hold twice the length of a bucket.
    read_sizes(setup, {{.name = "values",
                        .target = m_values,
                        .presets = {1500, 200'000, 26'000'000},
                        .most = most_elements / 2}});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto count = static_cast<double>(m_values);
    return {.name = "rodinia/hybridsort",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("values", ElementType::float32, m_values),
                        output_buffer("sorted", ElementType::float32, m_values, exactly),
                        working_buffer("range", ElementType::int32, 2),
                        working_buffer("histogram", ElementType::int32, bins + 1),
                        scratch_buffer("pivots", ElementType::float32, most_buckets),
                        scratch_buffer("tickets", ElementType::uint16, 2 * m_values),
                        working_buffer("starts", ElementType::int32, most_buckets + 1),
                        scratch_buffer("claims", ElementType::int32, m_values + most_buckets),
                        scratch_buffer("dealt", ElementType::float32, m_values)},
            .work = Work{count, "values", 2 * sizeof(float) * count, count * std::log2(count + 1)}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    if (m_given.empty()) {
      fill_reals(buffers[values].as<float>(), values, -1, 1);
    } else {
      std::ranges::copy(m_given, buffers[values].as<float>().begin());
    }
    std::ranges::fill(buffers[range].as<std::int32_t>(), std::numeric_limits<std::int32_t>::min());
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const std::span<float> outcome = buffers[sorted].as<float>();
    std::ranges::copy(buffers[values].as<float>(), outcome.begin());
    std::ranges::sort(outcome);
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = scans_cl + with_helpers(distribute_cl),
             .options = {define_option("BINS", bins)},
             .define_parameters = false},
            {.source = merge_cl}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t buckets =
        std::min(configuration.integer("buckets"), groups_for(m_values, smallest_bucket));
    const std::int64_t group = configuration.integer("deal_group");
    const std::int64_t tile = configuration.integer("deal_tile");
    const std::int64_t sample = tile / configuration.integer("sample_one_in");
    const auto for_each_tile = [&](const char* kernel, std::vector<Argument> arguments,
                                   std::int64_t last_argument) {
      arguments.insert(arguments.end(),
                       {int_argument(m_values), int_argument(tile), int_argument(last_argument)});
      queue.launch(
          {distributing, kernel, {groups_for(m_values, tile)}, {group}, std::move(arguments)});
    };

    for_each_tile("find_range",
                  {buffer(values), buffer(range), local_array<std::int32_t>(2 * group)}, sample);
    for_each_tile("count_bins", {buffer(values), buffer(range), buffer(histogram)}, sample);
    accumulate(histogram, bins, queue);
    queue.launch(
        {.program = distributing,
         .kernel = "choose_pivots",
         .groups = {groups_for(buckets, table_items)},
         .group_size = {table_items},
         .arguments = {buffer(histogram), buffer(range), buffer(pivots), int_argument(buckets)}});
    for_each_tile("issue_tickets",
                  {buffer(values), buffer(pivots), buffer(tickets), buffer(starts), buffer(claims),
                   local_array<float>(buckets), local_array<std::int32_t>(buckets)},
                  buckets);
    accumulate(starts, buckets, queue);
    for_each_tile("scatter",
                  {buffer(values), buffer(tickets), buffer(starts), buffer(claims), buffer(dealt),
                   local_array<std::int32_t>(buckets)},
                  buckets);
    queue.launch({.program = merging,
                  .kernel = "sort_buckets",
                  .groups = {buckets},
                  .group_size = {configuration.integer("group_size")},
                  .arguments = {buffer(dealt), buffer(sorted), buffer(starts)}});
  }

 private:
  static void accumulate(BufferId counts, std::int64_t length, Queue& queue) {
    queue.launch({.program = distributing,
                  .kernel = "accumulate",
                  .group_size = {table_items},
                  .arguments = {buffer(counts), local_array<std::int32_t>(table_items),
                                int_argument(length)}});
  }

  std::int64_t m_values = 0;
  /// The input file's values, if there is one.
  std::vector<float> m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::HybridSort);
