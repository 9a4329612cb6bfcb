// C = A x B in single precision. Sizes are arguments, so one build serves every shape.

#include <algorithm>
#include <portune/plugin.hpp>

#include "suites/blas/gemm/matrices.hpp"
#include "suites/blas/gemm/space.hpp"
#include "suites/blas/gemm/tiling.hpp"
#include "suites/rodinia/common/buffers.hpp"
#include "suites/rodinia/common/sizes.hpp"

namespace portune::blas {
namespace {

using enum ElementType;

enum Buffers : std::uint8_t { matrix_a, matrix_b, matrix_c, partials, arrivals };

/// It leaves a kernel's `int` room to point a tile past a matrix, and the inputs room to be exact.
constexpr std::int64_t longest_side = std::int64_t{1} << 21;
/// The last group of a tile adds up its partial products, where these limits allow. Beyond them a
/// second launch, which spreads that work over the device, is faster.
constexpr std::int64_t most_floats_summed_by_a_group = std::int64_t{1} << 16;
constexpr std::int64_t most_counted_tiles = 4096;

Argument index_argument(std::int64_t value) { return scalar(static_cast<std::int32_t>(value)); }

class Gemm final : public Workload {
 public:
  explicit Gemm(Setup& setup) : m_language(setup.language({Language::opencl, Language::cuda})) {
    rodinia::read_sizes(setup, {{"m", m_shape.m, {72, 512, 4096}, false, 1, longest_side},
                                {"n", m_shape.n, {72, 512, 4096}, true, 1, longest_side},
                                {"k", m_shape.k, {72, 512, 4096}, true, 1, longest_side}});
    rodinia::require_indexable("m x k", {m_shape.m, m_shape.k});
    rodinia::require_indexable("k x n", {m_shape.k, m_shape.n});
    rodinia::require_indexable("m x n", {m_shape.m, m_shape.n});
  }

  [[nodiscard]] Declaration declare() const override {
    using namespace rodinia;
    const auto [m, n, k] = m_shape;
    const auto products = static_cast<double>(m * n * k);
    return {.name = "blas/gemm",
            .parameters = gemm_parameters(),
            .conditions = gemm_conditions(),
            .buffers = {partitioned(input_buffer("a", float32, m * k)),
                        input_buffer("b", float32, k * n),
                        partitioned(output_buffer("c", float32, m * n, {.absolute = 0})),
                        scratch_buffer("partials", float32, partial_floats()),
                        {.name = "arrivals",
                         .type = uint32,
                         .length = most_counted_tiles,
                         .check = {Comparison::ignore}}},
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
    const std::int64_t rows = queue.part().size();
    const std::int64_t first_row = queue.part().begin - queue.held(matrix_c).begin;
    const std::int64_t tiles =
        groups_for(rows, tiling.tile_m) * groups_for(m_shape.n, tiling.tile_n);
    // The tiled kernel takes whole steps. Rounding up to them may leave fewer shares than asked.
    const std::int64_t grain = tiling.packed ? 1 : tiling.tile_k;
    const std::int64_t share =
        grain * groups_for(m_shape.k, grain * configuration.integer("split_k"));
    const std::int64_t planes = groups_for(m_shape.k, share);

    std::vector<Argument> arguments = {
        buffer(matrix_a),          buffer(matrix_b),          buffer(matrix_c),
        buffer(partials),          index_argument(first_row), index_argument(rows),
        index_argument(m_shape.n), index_argument(m_shape.k), index_argument(share)};
    bool sums_planes = false;
    if (tiling.packed) {
      arguments.insert(arguments.end(),
                       {index_argument(tiling.tile_m), index_argument(tiling.tile_n),
                        index_argument(tiling.tile_k)});
    } else if (m_language == Language::cuda) {
      // OpenCL has no portable way for one group to see what another wrote in the same launch.
      sums_planes = planes > 1 && tiles <= most_counted_tiles &&
                    planes * std::min(tiling.tile_m, rows) * std::min(tiling.tile_n, m_shape.n) <=
                        most_floats_summed_by_a_group;
      arguments.insert(arguments.end(), {buffer(arrivals), scalar(sums_planes)});
    }
    arguments.push_back(local(static_cast<std::size_t>(tiling.local_bytes(m_language))));
    queue.launch({.kernel = "multiply",
                  .groups = {tiles, planes},
                  .group_size = {tiling.items()},
                  .arguments = arguments});
    if (planes > 1 && !sums_planes) {
      queue.launch(
          {.kernel = "sum_planes",
           .groups = {groups_for(rows * vectors_in_a_row(), sum_items)},
           .group_size = {sum_items},
           .arguments = {buffer(partials), buffer(matrix_c), index_argument(first_row),
                         index_argument(rows), index_argument(m_shape.n), index_argument(planes)}});
    }
  }

 private:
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
}  // namespace portune::blas

PORTUNE_WORKLOAD(portune::blas::Gemm);
