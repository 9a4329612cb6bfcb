// The records nearest to a place, by plain distance in latitude and longitude. Derived from
// Rodinia's benchmark of this name.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <portune/plugin.hpp>

#include "scan.cl.hpp"
#include "select.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId {
  locations,
  nearest,
  distances,
  checksum,
  squares,
  keys,
  next_keys,
  checksum_parts,
  offers,
};
enum Phases : std::size_t { searching, merging };
enum Programs : std::size_t { scanning, selecting };

struct Location {
  float latitude;
  float longitude;
};

constexpr Location query{30, 90};

constexpr std::int64_t smallest_tile = 32;
constexpr std::int64_t largest_tile = 16384;
/// The items of a work-group that selects, and the keys among which it does.
constexpr std::int64_t selecting_items = 128;
constexpr std::int64_t block = 1024;
/// Selecting must shrink a block.
constexpr std::int64_t most_neighbours = block / 2;
/// The checksum is the wrapping sum of the bits of all squared distances, so that a record that is
/// skipped shows even if it is far away. It is gathered in parts, to spread the atomic additions.
constexpr std::int64_t checksum_part_count = 64;

/// Records are split in slices, of which there are few since each has room for a part's offer.
constexpr std::int64_t most_slices = 1024;
constexpr std::int64_t most_offered_keys = 65536;
/// A slice is whole vectors, so that they stay aligned in any part.
constexpr std::int64_t widest_vector = 8;

std::vector<Parameter> parameters() {
  return {
      {"group_size", {8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024}, 256},
      {"vector_width", {1, 2, 4, widest_vector}, 1},
      {"loads_per_item", {1, 2, 3, 4, 6, 8, 12, 16, 32, 64}, 1},
      {"adjacent_loads", {false, true}, false},
      {"unroll_loads", {false, true}, false},
      {"store_distances", {false, true}, true},
      {"atomic_minimum", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      std::to_string(smallest_tile) +
          " <= group_size * loads_per_item * vector_width <= " + std::to_string(largest_tile),
      "loads_per_item > 1 or not (adjacent_loads or unroll_loads)",
      // Longer bodies are slow to compile.
      "not unroll_loads or loads_per_item <= 16",
  };
}

/// A line has a year, month, day, hour, number, name, latitude, longitude, speed and pressure.
std::vector<Location> read_records(const InputFile& file) {
  NumberReader reader(file);
  const auto next_field = [&]() -> NumberReader& {
    if (reader.at_end_of_line()) {
      reader.fail("a record has 10 fields, and this one has fewer");
    }
    return reader;
  };
  std::vector<Location> records;
  do {
    reader.word("a record");
    for (const char* field : {"a month", "a day", "an hour", "a number", "a name"}) {
      next_field().word(field);
    }
    records.push_back({next_field().real("a latitude"), next_field().real("a longitude")});
    next_field().word("a speed");
    next_field().word("a pressure");
    reader.expect_end_of_line();
  } while (!reader.at_end());
  return records;
}

class NearestNeighbours final : public Workload {
 public:
  explicit NearestNeighbours(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"records"}).front()) {
      m_given = read_records(*file);
      setup.fix_size({"records", std::ssize(m_given)});
    }
    read_sizes(setup, {{"records", m_records, {10'000, 2'000'000, 100'000'000}},
                       {.name = "neighbours",
                        .target = m_neighbours,
                        .presets = {5, 5, 5},
                        .most = most_neighbours}});
    require(m_neighbours <= m_records,
            "there are more neighbours than records; lower --size neighbours=N");
    const std::int64_t slices = std::min(most_slices, most_offered_keys / m_neighbours);
    m_slice = rounded_up(groups_for(m_records, slices), widest_vector);
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t most_keys =
        std::max({groups_for(m_records, smallest_tile),
                  std::min(m_neighbours * largest_tile, m_records + largest_tile), offered_keys()});
    const std::int64_t room = extent() * m_slice;
    const auto records = static_cast<double>(m_records);
    return {.name = "rodinia/nn",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {partitioned(input_buffer("locations", ElementType::float32, 2 * room)),
                        output_buffer("nearest", ElementType::int32, m_neighbours),
                        output_buffer("distances", ElementType::float32, m_neighbours),
                        output_buffer("checksum", ElementType::uint32, 1),
                        partitioned(scratch_buffer("squares", ElementType::float32, room)),
                        scratch_buffer("keys", ElementType::int64, most_keys),
                        scratch_buffer("next_keys", ElementType::int64, most_keys),
                        reduced(working_buffer("checksum_parts", ElementType::uint32,
                                               checksum_part_count),
                                Distribution::reduced_by_sum),
                        reduced(working_buffer("offers", ElementType::int64, offered_keys()),
                                Distribution::reduced_by_min)},
            .extent = extent(),
            .work = Work{records, "records", sizeof(Location) * records, 6 * records}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    std::ranges::fill(buffers[offers].as<std::int64_t>(), std::numeric_limits<std::int64_t>::max());
    if (m_given.empty()) {
      fill_reals(buffers[locations].as<float>(), locations, 0, 180);
    } else {
      std::ranges::copy(m_given, buffers[locations].as<Location>().begin());
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    using Candidate = std::pair<float, std::int32_t>;
    const Elements<const Location> records(buffers[locations]);
    std::vector<Candidate> best;
    std::uint32_t sum = 0;
    for (std::int32_t record = 0; record < m_records; ++record) {
      const float north = records[record].latitude - query.latitude;
      const float east = records[record].longitude - query.longitude;
      const Candidate candidate{std::fma(north, north, east * east), record};
      sum += std::bit_cast<std::uint32_t>(candidate.first);
      if (record >= m_neighbours) {
        if (best.back() < candidate) {
          continue;
        }
        best.pop_back();
      }
      best.insert(std::ranges::upper_bound(best, candidate), candidate);
    }
    buffers[checksum].as<std::uint32_t>().front() = sum;
    for (std::size_t rank = 0; rank < best.size(); ++rank) {
      buffers[distances].as<float>()[rank] = std::sqrt(best[rank].first);
      buffers[nearest].as<std::int32_t>()[rank] = best[rank].second;
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    const std::vector<std::string> constants{define_option("CHECKSUM_PARTS", checksum_part_count)};
    return {{.source = with_helpers(scan_cl), .options = constants},
            {.source = with_helpers(select_cl), .options = constants, .define_parameters = false}};
  }

  /// Each part offers its nearest records, and then all choose the nearest of those.
  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.phases = {{.shares = {offers, checksum_parts}}, {}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const Range part = queue.part();
    const bool has_rivals = part.size() < extent();
    if (position.phase == searching) {
      search(configuration, queue);
      if (has_rivals) {
        queue.launch(
            {.program = selecting,
             .kernel = "offer",
             .groups = {m_neighbours},
             .arguments = {buffer(keys), buffer(offers), int_argument(part.begin * m_neighbours),
                           int_argument(part.begin * m_slice)}});
      }
      return;
    }
    if (has_rivals) {
      keep_least_keys(offers, offered_keys(), m_neighbours, queue);
    }
    queue.launch({.program = selecting,
                  .kernel = "unpack",
                  .groups = {m_neighbours},
                  .arguments = {buffer(keys), buffer(checksum_parts), buffer(nearest),
                                buffer(distances), buffer(checksum)}});
  }

 private:
  [[nodiscard]] std::int64_t extent() const { return groups_for(m_records, m_slice); }
  [[nodiscard]] std::int64_t offered_keys() const { return extent() * m_neighbours; }

  /// Leaves the keys of the part's k nearest records in `keys`. They lie in the k tiles whose own
  /// nearest records are nearest.
  void search(const Configuration& configuration, Queue& queue) const {
    const std::int64_t first = queue.part().begin * m_slice;
    const std::int64_t records = std::min(queue.part().end * m_slice, m_records) - first;
    const std::int64_t skipped = first - queue.held(locations).begin * m_slice;
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t tile =
        group * configuration.integer("loads_per_item") * configuration.integer("vector_width");
    const std::int64_t tiles = groups_for(records, tile);
    const std::int64_t chosen_tiles = std::min(tiles, m_neighbours);
    queue.launch(
        {.program = scanning,
         .kernel = "rate_tiles",
         .groups = {tiles},
         .group_size = {group},
         .arguments = {buffer(locations), buffer(squares), buffer(keys), buffer(checksum_parts),
                       scalar(query), int_argument(skipped), int_argument(records)}});
    keep_least_keys(keys, tiles, chosen_tiles, queue);
    queue.launch({.program = scanning,
                  .kernel = "rate_records",
                  .groups = {tile / group, chosen_tiles},
                  .group_size = {group},
                  .arguments = {buffer(locations), buffer(squares), buffer(keys), buffer(next_keys),
                                scalar(query), int_argument(skipped), int_argument(records)}});
    queue.swap(keys, next_keys);
    keep_least_keys(keys, chosen_tiles * tile, m_neighbours, queue);
  }

  /// Leaves the `wanted` least of the `count` keys in `source` at the front of `keys`, in order.
  static void keep_least_keys(BufferId source, std::int64_t count, std::int64_t wanted,
                              Queue& queue) {
    do {
      const std::int64_t blocks = groups_for(count, block);
      queue.launch({.program = selecting,
                    .kernel = "keep_least",
                    .groups = {blocks},
                    .group_size = {selecting_items},
                    .arguments = {buffer(source), buffer(next_keys),
                                  local_array<std::int64_t>(selecting_items), int_argument(count),
                                  int_argument(block), int_argument(wanted)}});
      queue.swap(keys, next_keys);
      source = keys;
      count = blocks * wanted;
    } while (count > wanted);
  }

  std::int64_t m_records = 0;
  std::int64_t m_neighbours = 0;
  /// The records of a slice. The last may have fewer.
  std::int64_t m_slice = 0;
  /// The input file's records, if there is one.
  std::vector<Location> m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::NearestNeighbours);
