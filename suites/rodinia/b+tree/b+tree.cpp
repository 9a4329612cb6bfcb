// Loads a B+ tree from sorted keys, and looks up single keys and ranges in it. Derived from
// Rodinia's benchmark of this name.

#include <algorithm>
#include <cmath>
#include <limits>
#include <portune/plugin.hpp>

#include "b+tree.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId {
  keys,
  records,
  lookups,
  range_starts,
  found,
  spans,
  branches,
  level_starts
};

constexpr std::int64_t least_order = 4;
constexpr std::int64_t most_order = 256;
/// With these, the end of a range stays below the largest `int`, which pads the nodes.
constexpr std::int64_t largest_key = most_elements;
constexpr std::int64_t widest_range = most_elements / 2;
/// A generated key is one of this many numbers, so that most lookups miss.
constexpr std::int32_t key_spacing = 3;
constexpr std::int64_t most_keys = largest_key / key_spacing;
/// Above the leaves, with `most_keys` at `least_order`.
constexpr std::int64_t most_levels = 14;
constexpr std::int64_t building_items = 128;

struct Span {
  std::int32_t first;
  std::int32_t length;
};

std::vector<Parameter> parameters() {
  return {
      {"order", {least_order, 8, 12, 16, 24, 32, 48, 64, 128, most_order}, most_order},
      {"group_size", {32, 64, 96, 128, 192, 256, 512}, 256},
      {"items_per_query", {1, 2, 4, 8, 16, 32, 64, 128, 256}, 256},
      {"queries_per_team", {1, 2, 3, 4, 8, 16}, 1},
      {"vector_width", {1, 4, 8, 16}, 1},
      {"bisect", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "items_per_query <= order and group_size % items_per_query == 0",
      "order % vector_width == 0",
      // A team tests single slots, an item alone counts or bisects.
      "(items_per_query > 1) + (vector_width > 1) + bisect <= 1",
      "bisect or order <= 16 * items_per_query * vector_width",
      "items_per_query == 1 or queries_per_team <= 4",
  };
}

/// Their number, and then the keys in any order. As in Rodinia, a repeated key counts once.
std::vector<std::int32_t> read_keys(const InputFile& file) {
  NumberReader reader(file);
  const std::int64_t count = reader.integer("a number of keys", 1, most_keys);
  std::vector<std::int32_t> given;
  while (std::ssize(given) < count) {
    given.push_back(static_cast<std::int32_t>(reader.integer("a key", 0, largest_key)));
  }
  reader.expect_end();
  std::ranges::sort(given);
  given.erase(std::ranges::unique(given).begin(), given.end());
  return given;
}

/// "k COUNT" sets the number of lookups, and "j COUNT WIDTH" the ranges.
void read_commands(const InputFile& file, Setup& setup) {
  NumberReader reader(file);
  std::string seen;
  do {
    const std::string command(reader.word("a command"));
    if ((command != "k" && command != "j") || seen.find(command) != std::string::npos) {
      reader.fail("expected the commands 'k' and 'j', once each at most");
    }
    seen += command;
    setup.fix_size({command == "k" ? "lookups" : "ranges",
                    reader.integer("a number of queries", 1, most_elements)});
    if (command == "j") {
      setup.fix_size({"width", reader.integer("a width", 0, widest_range)});
    }
    reader.expect_end_of_line();
  } while (!reader.at_end());
}

class BPlusTree final : public Workload {
 public:
  explicit BPlusTree(Setup& setup) {
    const auto files = setup.inputs({"keys", "commands"});
    if (files[0]) {
      m_given = read_keys(*files[0]);
      setup.fix_size({"keys", std::ssize(m_given)});
    }
    if (files[1]) {
      read_commands(*files[1], setup);
    }
    read_sizes(setup, {{.name = "keys",
                        .target = m_keys,
                        .presets = {1000, 1'000'000, 50'000'000},
                        .most = most_keys},
                       {"lookups", m_lookups, {40, 10'000, 1'000'000}},
                       {"ranges", m_ranges, {20, 6000, 600'000}},
                       {.name = "width",
                        .target = m_width,
                        .presets = {300, 3000, 3000},
                        .least = 0,
                        .most = widest_range}});
  }

  [[nodiscard]] Declaration declare() const override {
    constexpr ElementType integer = ElementType::int32;
    // Each level is a fraction of the one below, and up to a node of padding.
    const std::int64_t most_branches = m_keys / (least_order - 1) + most_levels * most_order;
    const auto descents = static_cast<double>(m_lookups + 2 * m_ranges);
    return {.name = "rodinia/b+tree",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("keys", integer, m_keys + most_order),
                        input_buffer("records", integer, m_keys),
                        input_buffer("lookups", integer, m_lookups),
                        input_buffer("range_starts", integer, m_ranges),
                        output_buffer("found", integer, m_lookups),
                        output_buffer("spans", integer, 2 * m_ranges),
                        scratch_buffer("branches", integer, most_branches),
                        scratch_buffer("level_starts", integer, most_levels)},
            // A query, two keys or a key and its record, and the answer; a comparison per halving.
            .work = Work{static_cast<double>(m_lookups + m_ranges), "queries",
                         static_cast<double>(16 * m_lookups + 20 * m_ranges),
                         descents * std::log2(m_keys + 1)}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const Elements<std::int32_t> sorted(buffers[keys]);
    if (m_given.empty()) {
      fill_integers(sorted, keys, 0, key_spacing - 1);
      for (std::int32_t place = 0; place < m_keys; ++place) {
        sorted[place] += place * key_spacing;
      }
    } else {
      std::ranges::copy(m_given, sorted.begin());
    }
    std::fill(sorted.begin() + m_keys, sorted.end(), std::numeric_limits<std::int32_t>::max());
    fill_integers(buffers[records].as<std::int32_t>(), records, 0, most_elements);
    for (const BufferId id : {lookups, range_starts}) {
      const std::span<std::int32_t> queries = buffers[id].as<std::int32_t>();
      fill_integers(queries, id, sorted[0], sorted[m_keys - 1]);
      // Chance would seldom try beyond the ends.
      queries.front() = sorted[0] - 1;
      queries.back() = sorted[m_keys - 1] + 1;
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const std::int32_t> sorted(buffers[keys]);
    const Elements<const std::int32_t> record_at(buffers[records]);
    const auto keys_below = [&](std::int64_t bound) {
      return static_cast<std::int32_t>(std::ranges::lower_bound(sorted, bound) - sorted.begin());
    };
    std::ranges::transform(buffers[lookups].as<std::int32_t>(),
                           buffers[found].as<std::int32_t>().begin(), [&](std::int32_t key) {
                             const std::int32_t place = keys_below(key);
                             return sorted[place] == key ? record_at[place] : -1;
                           });
    std::ranges::transform(buffers[range_starts].as<std::int32_t>(),
                           buffers[spans].as<Span>().begin(), [&](std::int32_t start) {
                             const std::int32_t first = keys_below(start);
                             return Span{first, keys_below(start + m_width + 1) - first};
                           });
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = with_helpers(b_tree_cl)}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t levels = build(configuration.integer("order"), queue);
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t per_group = group / configuration.integer("items_per_query") *
                                   configuration.integer("queries_per_team");
    queue.launch(
        {.kernel = "find_records",
         .groups = {groups_for(m_lookups, per_group)},
         .group_size = {group},
         .arguments = {buffer(keys), buffer(branches), buffer(level_starts), int_argument(levels),
                       buffer(lookups), int_argument(m_lookups), buffer(records), buffer(found)}});
    queue.launch({.kernel = "find_ranges",
                  .groups = {groups_for(m_ranges, per_group)},
                  .group_size = {group},
                  .arguments = {buffer(keys), buffer(branches), buffer(level_starts),
                                int_argument(levels), buffer(range_starts), int_argument(m_ranges),
                                int_argument(m_width), buffer(spans)}});
  }

 private:
  /// Adds levels until one node, the root, covers all keys, and returns their number.
  [[nodiscard]] std::int64_t build(std::int64_t order, Queue& queue) const {
    std::int64_t levels = 0;
    std::int64_t first = 0;
    for (std::int64_t stride = order; stride < m_keys; stride *= order) {
      const std::int64_t length = groups_for(m_keys, stride * order) * order;
      queue.launch({.kernel = "build_level",
                    .groups = {groups_for(length, building_items)},
                    .group_size = {building_items},
                    .arguments = {buffer(keys), buffer(branches), buffer(level_starts),
                                  int_argument(m_keys), int_argument(levels), int_argument(first),
                                  int_argument(length), int_argument(stride)}});
      ++levels;
      first += length;
    }
    return levels;
  }

  std::int64_t m_keys = 0;
  std::int64_t m_lookups = 0;
  std::int64_t m_ranges = 0;
  std::int64_t m_width = 0;
  /// The input file's keys in order, if there is one.
  std::vector<std::int32_t> m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::BPlusTree);
