// Clusters points by Lloyd's algorithm, starting from the first of them. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <cmath>
#include <portune/plugin.hpp>

#include "kmeans.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"
#include "unroll.cl.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId { rows, columns, scales, centres, membership, sums };
enum Phases : std::size_t { assigning, moving };

/// Sums count a feature in whole numbers of this many bits, so a work-group's fit an `int`.
constexpr int feature_bits = 20;
constexpr std::int64_t most_points_in_group = std::int64_t{1} << (31 - feature_bits);
/// In a work-group's local memory, with all their copies.
constexpr std::int64_t most_sums = 7000;
constexpr std::int64_t moving_items = 64;
/// Points are transposed in blocks, so that a part needs only those that it touches. With a power
/// of two, a point's features would all fall into one set of a cache.
constexpr std::int64_t block_points = 8192 - 32;

std::vector<Parameter> parameters() {
  return {
      {"group_size", {1, 8, 32, 64, 96, 128, 192, 256, 320, 512}, 256},
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      {"tiles_per_group", {1, 2, 3, 4, 6, 8, 16, 32, 128}, 1, Binding::launch},
      {"centres_at_once", {1, 2, 3, 5, 8}, 1},
      {"unroll_features", {1, 2, 4}, 1},
      {"transposed", {false, true}, true},
      {"local_points", {false, true}, false},
      {"local_centres", {false, true}, false},
      {"atomic_sums", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "128 <= group_size * vector_width * tiles_per_group <= " +
          std::to_string(most_points_in_group),
      "centres_at_once * vector_width <= 80",
      "not (transposed and local_points)",
      // The words of local memory: points and their clusters, centres, and sums.
      "group_size * vector_width * (1 + local_points * features)"
      " + local_centres * clusters * features"
      " + min((1 if atomic_sums else max(group_size // features, 1))"
      " * clusters * (features + 1), " +
          std::to_string(most_sums) + ") <= 12000",
  };
}

class Kmeans final : public Workload {
 public:
  explicit Kmeans(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"points"}).front()) {
      read_points(*file, setup);
    }
    read_sizes(setup, {{"points", m_points, {300, 20'000, 3'000'000}},
                       {"features", m_features, {7, 34, 34}},
                       {"clusters", m_clusters, {5, 5, 5}},
                       {"rounds", m_rounds, {2, 4, 3}}});
    require(m_clusters <= m_points, "there are more clusters than points; lower --size clusters=N");
    require(entries() <= most_sums,
            "clusters x (features + 1) must be at most " + std::to_string(most_sums));
    require_indexable("points x features", {m_points, m_features});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t values = m_points * m_features;
    const auto assignments = static_cast<double>(m_points * m_rounds);
    return {.name = "rodinia/kmeans",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {partitioned(input_buffer("rows", ElementType::float32, values)),
                        partitioned(input_buffer("columns", ElementType::float32, values),
                                    block_points - 1),
                        input_buffer("scales", ElementType::float32, m_features),
                        updated_buffer("centres", ElementType::float32, m_clusters * m_features,
                                       exactly),
                        partitioned(output_buffer("membership", ElementType::int32, m_points)),
                        reduced(working_buffer("sums", ElementType::int64, entries()),
                                Distribution::reduced_by_sum)},
            .extent = m_points,
            .work = Work{assignments, "assignments",
                         assignments * static_cast<double>(4 * (m_features + 1)),
                         assignments * static_cast<double>(m_features * (3 * m_clusters + 1))}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const Elements<float> values(buffers[rows]);
    if (m_given.empty()) {
      fill_reals(values, rows, 0, 100);
    } else {
      std::ranges::copy(m_given, values.begin());
    }
    std::copy_n(values.begin(), m_clusters * m_features, buffers[centres].as<float>().begin());

    transpose_blocks(values, Elements<float>(buffers[columns]));
    find_scales(values, Elements<float>(buffers[scales]));
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const float> values(buffers[rows]);
    const Elements<const float> scale(buffers[scales]);
    const Elements<float> means(buffers[centres]);
    const Elements<std::int32_t> cluster_of(buffers[membership]);
    const Elements<std::int64_t> totals(buffers[sums]);
    for (std::int64_t round = 0; round < m_rounds; ++round) {
      std::ranges::fill(totals, 0);
      for (std::int64_t point = 0; point < m_points; ++point) {
        const float* row = &values[point * m_features];
        cluster_of[point] = nearest_centre(row, means);
        std::int64_t* total = &totals[cluster_of[point] * (m_features + 1)];
        for (std::int64_t feature = 0; feature < m_features; ++feature) {
          total[feature] += static_cast<std::int32_t>(row[feature] * scale[feature]);
        }
        ++total[m_features];
      }
      for (std::int64_t cluster = 0; cluster < m_clusters; ++cluster) {
        const std::int64_t* total = &totals[cluster * (m_features + 1)];
        for (std::int64_t feature = 0; feature < m_features && total[m_features] > 0; ++feature) {
          const std::int64_t mean = total[feature] / total[m_features];
          means[cluster * m_features + feature] = static_cast<float>(mean) / scale[feature];
        }
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = "#define BLOCK " + std::to_string(block_points) + '\n' + unroll_cl +
                       with_helpers(kmeans_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = m_rounds, .phases = {{.shares = {sums}}, {}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    if (position.phase == assigning) {
      assign(configuration, queue);
    } else {
      queue.launch(
          {.kernel = "move_centres",
           .groups = {m_clusters},
           .group_size = {moving_items},
           .arguments = {buffer(sums), buffer(scales), buffer(centres), int_argument(m_features)}});
    }
  }

 private:
  /// A line has a label and then the features. The first line sets their number.
  void read_points(const InputFile& file, Setup& setup) {
    NumberReader reader(file);
    std::int64_t points = 0;
    std::int64_t features = 0;
    do {
      reader.word("a point");
      std::int64_t found = 0;
      for (; !reader.at_end_of_line(); ++found) {
        m_given.push_back(reader.real("a feature"));
      }
      if (found == 0) {
        reader.fail("expected a label and then features, with spaces between them");
      }
      if (points++ > 0 && found != features) {
        reader.fail("this point has " + std::to_string(found) + " features, and the first has " +
                    std::to_string(features));
      }
      features = found;
    } while (!reader.at_end());
    setup.fix_size({"points", points});
    setup.fix_size({"features", features});
  }

  void transpose_blocks(Elements<float> values, Elements<float> transposed) const {
    for (std::int64_t point = 0; point < m_points; ++point) {
      const std::int64_t block = point - point % block_points;
      const std::int64_t width = std::min(block_points, m_points - block);
      for (std::int64_t feature = 0; feature < m_features; ++feature) {
        transposed[block * m_features + feature * width + point - block] =
            values[point * m_features + feature];
      }
    }
  }

  /// A feature's scale is the power of two that gives its largest value `feature_bits` bits.
  void find_scales(Elements<float> values, Elements<float> scale) const {
    std::ranges::fill(scale, 0x1p-64F);  // Keeps the scale finite if all values are smaller.
    for (std::int64_t point = 0; point < m_points; ++point) {
      for (std::int64_t feature = 0; feature < m_features; ++feature) {
        scale[feature] = std::max(scale[feature], std::abs(values[point * m_features + feature]));
      }
    }
    for (float& largest : scale) {
      largest = std::ldexp(1.0F, feature_bits - 1 - std::ilogb(largest));
    }
  }

  [[nodiscard]] std::int64_t entries() const { return m_clusters * (m_features + 1); }

  /// The lowest index wins a tie.
  [[nodiscard]] std::int32_t nearest_centre(const float* row, Elements<float> means) const {
    std::int32_t nearest = 0;
    float least = INFINITY;
    for (std::int32_t cluster = 0; cluster < m_clusters; ++cluster) {
      float square = 0;
      for (std::int64_t feature = 0; feature < m_features; ++feature) {
        const float gap = row[feature] - means[cluster * m_features + feature];
        square = std::fma(gap, gap, square);
      }
      if (square < least) {
        least = square;
        nearest = cluster;
      }
    }
    return nearest;
  }

  void assign(const Configuration& configuration, Queue& queue) const {
    const Range part = queue.part();
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t tile = group * configuration.integer("vector_width");
    const std::int64_t tiles = configuration.integer("tiles_per_group");
    const std::int64_t staged_points = configuration.flag("local_points") ? tile : 0;
    const std::int64_t staged_centres = configuration.flag("local_centres") ? m_clusters : 0;
    const bool shared_sums = configuration.flag("atomic_sums");
    const std::int64_t teams = std::clamp<std::int64_t>(
        group / m_features, 1, shared_sums ? group : most_sums / entries());
    const std::int64_t block = configuration.flag("transposed") ? block_points : tile;
    const auto tile_of = [&](std::int64_t point) {
      return point / block * groups_for(block, tile) + point % block / tile;
    };
    const std::int64_t first_tile = tile_of(part.begin);
    queue.launch({.kernel = "assign",
                  .groups = {groups_for(tile_of(part.end - 1) + 1 - first_tile, tiles)},
                  .group_size = {group},
                  .arguments = {buffer(rows), buffer(columns), buffer(scales), buffer(centres),
                                buffer(membership), buffer(sums),
                                local_array<float>(staged_points * m_features),
                                local_array<float>(staged_centres * m_features),
                                local_array<std::int32_t>((shared_sums ? 1 : teams) * entries()),
                                int_argument(m_points), int_argument(m_features),
                                int_argument(m_clusters), int_argument(tiles), int_argument(teams),
                                int_argument(first_tile), int_argument(part.begin),
                                int_argument(part.end), int_argument(queue.held(rows).begin),
                                int_argument(queue.held(columns).begin)}});
  }

  std::int64_t m_points = 0;
  std::int64_t m_features = 0;
  std::int64_t m_clusters = 0;
  std::int64_t m_rounds = 0;
  /// The input file's points, if there is one.
  std::vector<float> m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Kmeans);
