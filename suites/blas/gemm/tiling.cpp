#include "suites/blas/gemm/tiling.hpp"

#include <algorithm>
#include <string>

#include "feed.cl.hpp"
#include "feed.cu.hpp"
#include "last_group.cu.hpp"
#include "opencl_words.cu.hpp"
#include "output.cl.hpp"
#include "packed.cl.hpp"
#include "seats.cl.hpp"
#include "store.cl.hpp"
#include "tiled.cl.hpp"
#include "tiling.cl.hpp"

namespace portune::suites {
namespace {

constexpr std::int64_t banks = 32;

/// The tiled kernel's local memory, in floats. Each padding keeps a warp off its own banks.
struct Layout {
  explicit Layout(const Tiling& tiling)
      : a_stride((tiling.transpose_a ? tiling.tile_m : tiling.tile_k) + 4),
        stage(a_stride * (tiling.transpose_a ? tiling.tile_k : tiling.tile_m) +
              tiling.tile_k * tiling.tile_n),
        round_rows(std::min(tiling.item_m, 32 / tiling.item_n)),
        round_stride(tiling.tile_n + (tiling.tile_n < banks ? 0 : banks / 2)),
        round(tiling.slices * tiling.tile_m / tiling.item_m * round_rows * round_stride) {}

  std::int64_t a_stride;
  /// One step's tiles of A and B.
  std::int64_t stage;
  /// The output then passes through the same memory, this many rows of each item at a time.
  std::int64_t round_rows;
  std::int64_t round_stride;
  std::int64_t round;
};

/// OpenCL holds a third step in registers. In CUDA, a fourth stage gains nothing.
std::int64_t stages_in(Language language) { return language == Language::cuda ? 3 : 2; }

std::string define_line(const std::string& name, std::int64_t value) {
  return "#define " + name + " " + std::to_string(value) + "\n";
}

}  // namespace

Tiling::Tiling(const Configuration& configuration)
    : packed(configuration.flag("packed")),
      tile_m(configuration.integer("tile_m")),
      tile_n(configuration.integer("tile_n")),
      tile_k(configuration.integer("tile_k")),
      item_m(configuration.integer("item_m")),
      item_n(configuration.integer("item_n")),
      slices(configuration.integer("slices")),
      transpose_a(configuration.flag("transpose_a")) {}

std::int64_t Tiling::items() const {
  return packed ? 1 : tile_m / item_m * (tile_n / item_n) * slices;
}

std::int64_t Tiling::local_bytes(Language language) const {
  constexpr std::int64_t float_bytes = sizeof(float);
  if (packed) {
    return tile_k * tile_n * float_bytes;
  }
  const Layout layout(*this);
  return std::max(stages_in(language) * layout.stage, layout.round) * float_bytes;
}

Program Tiling::program(Language language) const {
  const bool is_cuda = language == Language::cuda;
  const std::string common =
      define_line("SUM_ITEMS", sum_items) + (is_cuda ? opencl_words_cu : "") + output_cl;
  if (packed) {
    return {.source =
                define_line("item_m", item_m) + define_line("item_n", item_n) + common + packed_cl,
            .define_parameters = false};
  }
  const Layout layout(*this);
  const std::string constants =
      define_line("ITEMS", items()) + define_line("STAGES", stages_in(language)) +
      define_line("A_STRIDE", layout.a_stride) + define_line("STAGE_FLOATS", layout.stage) +
      define_line("ROUND_ROWS", layout.round_rows) +
      define_line("ROUND_STRIDE", layout.round_stride);
  const std::string of_language = is_cuda ? std::string(feed_cu) + last_group_cu : feed_cl;
  return {.source = constants + common + tiling_cl + seats_cl + store_cl + of_language + tiled_cl};
}

}  // namespace portune::suites
