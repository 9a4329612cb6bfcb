#include "suites/blas/gemm/space.hpp"

namespace portune::blas {

std::vector<Parameter> gemm_parameters() {
  return {
      // The kernel for CPUs, and not the one for GPUs.
      {"packed", {false, true}, false},
      // A group computes tile_m x tile_n of C, in steps of tile_k.
      {"tile_m", {8, 16, 32, 64, 128, 256, 512}, 64},
      {"tile_n", {8, 16, 32, 64, 128, 256}, 64},
      {"tile_k", {16, 32, 64, 256, 512, 1024}, 16},
      // What an item keeps in registers.
      {"item_m", {4, 6, 8, 16}, 8},
      {"item_n", {4, 8, 16, 32, 64}, 8},
      // Teams within a group, which divide each step among them.
      {"slices", {1, 2, 4, 8}, 2},
      // Steps in local memory at once.
      {"stages", {1, 2, 3}, 2},
      {"transpose_a", {false, true}, true},
      // Groups that divide K among them.
      {"split_k", {1, 2, 3, 4, 6, 8, 16, 32, 64, most_splits}, 1, Binding::launch},
  };
}

std::vector<std::string> gemm_conditions() {
  const std::string items = "tile_m * tile_n * slices // (item_m * item_n)";
  return {
      "split_k == 1 or split_k * m * ((n + 3) // 4 * 4) <= " + std::to_string(most_partials),
      "split_k == 1 or split_k * " + std::to_string(least_share) + " <= k",

      "not packed or (item_m, item_n) in [(6, 16), (8, 32), (6, 64)]",
      "not packed or (tile_m in [32, 128, 512] and tile_k * tile_n == 65536)",
      "not packed or (slices == 1 and stages == 1 and not transpose_a and split_k in [1, 4, 16])",

      "packed or (item_m, item_n) == ((4, 4) if tile_m * tile_n <= 1024 else "
      "(8, 8) if tile_m * tile_n <= 8192 else (16, 8))",
      "packed or (512 <= tile_m * tile_n <= 32768 and max(tile_m, tile_n) <= 256)",
      "packed or max(tile_m, tile_n) <= 8 * min(tile_m, tile_n)",
      "packed or " + items + " in [128, 256]",
      "packed or (tile_k == max(16, 8 * slices) and stages >= 2)",
      "packed or transpose_a == (item_m >= 8 and tile_n >= 64)",
  };
}

}  // namespace portune::blas
