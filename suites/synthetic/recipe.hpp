// What a synthetic kernel does for each cell, as its name spells it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace portune::suites {

enum class Pattern : std::uint8_t { column, star, box, tile, stride, gather };

/// A cell that is averaged, relative to the one that is computed.
struct Tap {
  std::int64_t row = 0;
  std::int64_t column = 0;
  /// No two are equal, so that one cell cannot pass for another.
  std::int64_t weight = 0;
};

/// The multiply-adds form this many independent chains.
inline constexpr std::int64_t chains = 4;
inline constexpr std::int64_t most_paths = 8;

struct Recipe {
  Pattern pattern = Pattern::column;
  std::int64_t radius = 1;
  /// The read-only arrays that are streamed beside the field.
  std::int64_t arrays = 1;
  std::int64_t multiply_adds = 0;
  /// Each is a square root and a division.
  std::int64_t roots = 0;
  /// Each cell takes one of them at random.
  std::int64_t paths = 1;

  /// Whether neighbouring cells read columns that lie far apart.
  [[nodiscard]] bool is_scattered() const {
    return pattern == Pattern::stride || pattern == Pattern::gather;
  }
  /// Whether an array gives each cell its path or its column.
  [[nodiscard]] bool has_choices() const { return paths > 1 || pattern == Pattern::gather; }
  [[nodiscard]] std::vector<Tap> taps() const;
  /// For one cell in one step, on average.
  [[nodiscard]] std::int64_t operations() const;
  [[nodiscard]] std::int64_t bytes() const;
};

/// Reads a name such as "star-r2-m64". Throws std::invalid_argument.
[[nodiscard]] Recipe read_recipe(std::string_view name);

}  // namespace portune::suites
