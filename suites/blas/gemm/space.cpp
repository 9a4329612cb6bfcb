#include "suites/blas/gemm/space.hpp"

namespace portune::suites {
namespace {

using std::to_string;

std::vector<std::string> conditions_on_splits() {
  const std::string tiles = "((m + tile_m - 1) // tile_m) * ((n + tile_n - 1) // tile_n)";
  return {
      "split_k * m * ((n + 3) // 4 * 4) <= " + to_string(most_partials),
      "split_k * " + to_string(least_share) + " <= k",
      "split_k * " + tiles + " <= " + to_string(most_split_groups),
  };
}

std::vector<std::string> conditions_on_packing() {
  return {
      // The first fits the registers of AVX2, and the others those of AVX-512.
      "(item_m, item_n) in [(6, 16), (8, 32), (6, 64)]",
      "tile_m in [64, 256, 512]",
      // 256 KiB suit an L2 cache. No GPU has that much local memory, so none wastes time here.
      "tile_k * tile_n == 65536",
      "slices == 1 and not transpose_a and split_k in [1, 4, 16]",
  };
}

/// These keep the few dozen builds that are the best at some shape.
std::vector<std::string> conditions_on_tiling() {
  const std::string area = "tile_m * tile_n";
  const std::string item = "(item_m, item_n)";
  const std::string items = area + " * slices // (item_m * item_n)";
  return {
      // The kernel relies on the next three.
      "tile_m >= 2 * item_m and tile_n >= 2 * item_n",
      items + " in [128, 256]",
      "tile_k == max(16, 8 * slices) or (" + area + " == 256 and tile_k == 128)",

      "512 <= " + area + " <= 16384 or tile_m == tile_n == 16",
      "max(tile_m, tile_n) <= min(256, 8 * tile_m, 8 * tile_n)",
      // Register tiles grow with the tile.
      area + " > 512 or " + item + " == (4, 4)",
      area + " != 1024 or " + item + " == ((4, 8) if tile_m < tile_n else (8, 4))",
      area + " != 2048 or " + item + " == (8, 8)",
      area + " < 4096 or " + item + " == (16, 8) or (" + item + " == (8, 8) and " + items +
          " == 128)",
      // Transposing costs more copies, and repays them if enough columns use each element.
      "transpose_a == (" + area + " >= 2048 and tile_n >= 32)",
  };
}

}  // namespace

std::vector<Parameter> gemm_parameters() {
  return {
      // Chooses the kernel for CPUs, and not the one for GPUs.
      {"packed", {false, true}, false},
      // A group computes tile_m x tile_n of C, in steps of tile_k.
      {"tile_m", {8, 16, 32, 64, 128, 256, 512}, 64},
      {"tile_n", {8, 16, 32, 64, 128, 256}, 64},
      {"tile_k", {16, 32, 64, 128, 256, 512, 1024}, 16},
      // What an item keeps in registers.
      {"item_m", {4, 6, 8, 16}, 8},
      {"item_n", {4, 8, 16, 32, 64}, 8},
      // Teams within a group, which divide each step among them.
      {"slices", {1, 2, 4, 8}, 2},
      // Whether local memory holds A's tile by columns.
      {"transpose_a", {false, true}, true},
      // Groups that divide K among them.
      {"split_k", {1, 2, 3, 4, 6, 8, 16, 32, 64, most_splits}, 1, Binding::launch},
  };
}

std::vector<std::string> gemm_conditions() {
  std::vector<std::string> all;
  const auto unless = [&](const std::string& exempt, const std::vector<std::string>& conditions) {
    for (const std::string& condition : conditions) {
      all.push_back(std::string(exempt).append(" or (").append(condition).append(")"));
    }
  };
  unless("split_k == 1", conditions_on_splits());
  unless("not packed", conditions_on_packing());
  unless("packed", conditions_on_tiling());
  return all;
}

}  // namespace portune::suites
