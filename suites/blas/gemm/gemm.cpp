// C = A x B in single precision. Sizes are arguments, so one build serves every shape.

#include <algorithm>
#include <portune/plugin.hpp>

#include "suites/blas/gemm/matrices.hpp"
#include "suites/blas/gemm/space.hpp"
#include "suites/blas/gemm/tiling.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/sizes.hpp"

namespace portune::suites {
namespace {

using enum ElementType;

enum Buffers : BufferId { matrix_a, matrix_b, matrix_c, partials, arrivals };

/// It leaves a kernel's `int` room to point a tile past a matrix, and the inputs room to be exact.
constexpr std::int64_t longest_side = std::int64_t{1} << 21;
/// Beyond this, a second launch that spreads the sum over the device is faster.
constexpr std::int64_t most_floats_summed_by_a_group = std::int64_t{1} << 16;

/// How the rows of one part are divided among groups.
struct Division {
  /// In the buffers that the device holds.
  std::int64_t first_row = 0;
  std::int64_t rows = 0;
  std::int64_t tiles = 0;
  /// The length of a group's share of K, and how many there are.
  std::int64_t share = 0;
  std::int64_t planes = 0;
};

void add_integers(std::vector<Argument>& arguments, std::initializer_list<std::int64_t> values) {
  for (const std::int64_t value : values) {
    arguments.push_back(int_argument(value));
  }
}

class Gemm final : public Workload {
 public:
  explicit Gemm(Setup& setup) : m_language(setup.language({Language::opencl, Language::cuda})) {
    constexpr Presets sides{72, 512, 4096};
    read_sizes(setup, {{.name = "m", .target = m_shape.m, .presets = sides, .most = longest_side},
                       {.name = "n",
                        .target = m_shape.n,
                        .presets = sides,
                        .follows_first = true,
                        .most = longest_side},
                       {.name = "k",
                        .target = m_shape.k,
                        .presets = sides,
                        .follows_first = true,
                        .most = longest_side}});
    require_indexable("m x k", {m_shape.m, m_shape.k});
    require_indexable("k x n", {m_shape.k, m_shape.n});
    require_indexable("m x n", {m_shape.m, m_shape.n});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto [m, n, k] = m_shape;
    const auto products = static_cast<double>(m * n * k);
    return {.name = "blas/gemm",
            .parameters = gemm_parameters(),
            .conditions = gemm_conditions(),
            .buffers = {partitioned(input_buffer("a", float32, m * k)),
                        input_buffer("b", float32, k * n),
                        partitioned(output_buffer("c", float32, m * n, exactly)),
                        scratch_buffer("partials", float32, partial_floats()),
                        // For each tile. A launch leaves them at zero, as it found them.
                        working_buffer("arrivals", uint32, most_split_groups)},
            .extent = m,
            .work = Work{products, "multiply-adds",
                         static_cast<double>(m * k + k * n + m * n) * sizeof(float), 2 * products}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    fill_operands(m_shape, buffers[matrix_a].as<float>(), buffers[matrix_b].as<float>());
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    multiply_operands(m_shape, buffers[matrix_a].as<float>(), buffers[matrix_b].as<float>(),
                      buffers[matrix_c].as<float>());
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    return {Tiling(configuration).program(m_language)};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const Tiling tiling(configuration);
    const Division division = divide(queue, tiling, configuration.integer("split_k"));
    queue.launch(multiplication(tiling, division));
    if (division.planes > 1 && !last_group_sums(tiling, division)) {
      queue.launch(summation(division));
    }
  }

 private:
  [[nodiscard]] Division divide(const Queue& queue, const Tiling& tiling,
                                std::int64_t splits) const {
    const Range part = queue.part();
    // The tiled kernel takes whole steps. Rounding up to them may leave fewer shares than asked.
    const std::int64_t grain = tiling.packed ? 1 : tiling.tile_k;
    const std::int64_t share = rounded_up(groups_for(m_shape.k, splits), grain);
    return {.first_row = part.begin - queue.held(matrix_c).begin,
            .rows = part.size(),
            .tiles = groups_for(part.size(), tiling.tile_m) * groups_for(m_shape.n, tiling.tile_n),
            .share = share,
            .planes = groups_for(m_shape.k, share)};
  }

  /// OpenCL has no portable way for one group to see what another wrote in the same launch.
  [[nodiscard]] bool last_group_sums(const Tiling& tiling, const Division& division) const {
    const std::int64_t tile =
        std::min(tiling.tile_m, division.rows) * std::min(tiling.tile_n, m_shape.n);
    return m_language == Language::cuda && division.planes > 1 &&
           division.planes * tile <= most_floats_summed_by_a_group;
  }

  [[nodiscard]] Launch multiplication(const Tiling& tiling, const Division& division) const {
    std::vector arguments{buffer(matrix_a), buffer(matrix_b), buffer(matrix_c), buffer(partials)};
    add_integers(arguments,
                 {division.first_row, division.rows, m_shape.n, m_shape.k, division.share});
    if (tiling.packed) {
      add_integers(arguments, {tiling.tile_m, tiling.tile_n, tiling.tile_k});
    } else if (m_language == Language::cuda) {
      arguments.push_back(buffer(arrivals));
      arguments.push_back(scalar(last_group_sums(tiling, division)));
    }
    arguments.push_back(local(static_cast<std::size_t>(tiling.local_bytes(m_language))));
    return {.kernel = "multiply",
            .groups = {division.tiles, division.planes},
            .group_size = {tiling.items()},
            .arguments = arguments};
  }

  [[nodiscard]] Launch summation(const Division& division) const {
    std::vector arguments{buffer(partials), buffer(matrix_c)};
    add_integers(arguments, {division.first_row, division.rows, m_shape.n, division.planes});
    return {.kernel = "sum_planes",
            .groups = {groups_for(division.rows * vectors_in_a_row(), sum_items)},
            .group_size = {sum_items},
            .arguments = arguments};
  }

  [[nodiscard]] std::int64_t vectors_in_a_row() const { return groups_for(m_shape.n, 4); }

  /// Room for as many planes as the conditions allow.
  [[nodiscard]] std::int64_t partial_floats() const {
    const std::int64_t plane = m_shape.m * vectors_in_a_row() * 4;
    const std::int64_t planes =
        std::min({most_splits, most_partials / plane, m_shape.k / least_share});
    return planes > 1 ? planes * plane : 1;
  }

  Language m_language;
  Shape m_shape;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Gemm);
