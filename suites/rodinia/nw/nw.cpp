// Needleman and Wunsch's global alignment of two sequences of amino acids: the best total for each
// pair of their prefixes. Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <array>
#include <portune/plugin.hpp>
#include <portune/random.hpp>

#include "nw.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/sizes.hpp"

namespace portune::suites {
namespace {

/// `scores` has the substitution for each cell of `totals`.
enum Buffers : BufferId { down, across, substitutions, scores, totals };

constexpr std::int32_t symbols = 10;
/// Henikoff and Henikoff's scores for the amino acids that Rodinia draws.
constexpr std::array<std::int32_t, std::size_t{symbols} * symbols> blosum62{
    5,  0,  -2, -3, 1,  0,  -2, 0,  -3, -2,  // R
    0,  6,  1,  -3, 0,  0,  0,  1,  -3, -3,  // N
    -2, 1,  6,  -3, 0,  2,  -1, -1, -3, -4,  // D
    -3, -3, -3, 9,  -3, -4, -3, -3, -1, -1,  // C
    1,  0,  0,  -3, 5,  2,  -2, 0,  -3, -2,  // Q
    0,  0,  2,  -4, 2,  5,  -2, 0,  -3, -3,  // E
    -2, 0,  -1, -3, -2, -2, 6,  -2, -4, -4,  // G
    0,  1,  -1, -3, 0,  0,  -2, 8,  -3, -3,  // H
    -3, -3, -3, -1, -3, -3, -4, -3, 4,  2,   // I
    -2, -3, -4, -1, -2, -3, -4, -3, 2,  4,   // L
};

/// The kernel declares the same structure.
struct Table {
  std::int32_t rows;
  std::int32_t columns;
  std::int32_t penalty;
  std::int32_t symbols;
};

std::vector<Parameter> parameters() {
  return {
      {"group_size", {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128}, 16},
      {"tile_x", {8, 16, 24, 32, 48, 64, 96, 128, 256}, 16},
      // The cells that a work-item fills between two barriers.
      {"cells_x", {1, 2, 3, 4, 8}, 1},
      {"cells_y", {1, 2, 3, 4, 8, 16}, 1},
      {"local_tile", {false, true}, true},
      // Of a local tile's rows, against bank conflicts.
      {"padding", {0, 1}, 0},
      {"stored_scores", {false, true}, true},
  };
}

std::vector<std::string> conditions() {
  return {
      "tile_x % cells_x == 0",
      "8 <= group_size * cells_y <= 256",
      "cells_x * cells_y <= 32",
      "local_tile or padding == 0",
      "not local_tile or (group_size * cells_y + 1) * (tile_x + 1 + padding) * 4 <= 48 * 1024",
  };
}

class NeedlemanWunsch final : public Workload {
 public:
  explicit NeedlemanWunsch(Setup& setup) {
    read_sizes(setup, {{"rows", m_rows, {48, 1024, 10'240}},
                       {.name = "columns",
                        .target = m_columns,
                        .presets = {48, 1024, 10'240},
                        .follows_first = true},
                       {"penalty", m_penalty, {10, 10, 10}}});
    require_indexable("rows x columns", {m_rows, m_columns});
    require_indexable("(rows + columns) x penalty", {m_rows + m_columns, m_penalty});
  }

  [[nodiscard]] Declaration declare() const override {
    const auto cells = static_cast<double>(m_rows * m_columns);
    return {.name = "rodinia/nw",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("down", ElementType::uint8, m_rows),
                        input_buffer("across", ElementType::uint8, m_columns),
                        input_buffer("substitutions", ElementType::int32, std::ssize(blosum62)),
                        input_buffer("scores", ElementType::int32, m_rows * m_columns),
                        output_buffer("totals", ElementType::int32, m_rows * m_columns)},
            .work = Work{cells, "cell updates", sizeof(std::int32_t) * cells, 4 * cells}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    for (const BufferId id : {down, across}) {
      std::ranges::generate(buffers[id].as<std::uint8_t>(), [id, index = 0U]() mutable {
        return static_cast<std::uint8_t>(random_bits(id, index++) % symbols);
      });
    }
    std::ranges::copy(blosum62, buffers[substitutions].as<std::int32_t>().begin());
    auto score = buffers[scores].as<std::int32_t>().begin();
    for (const std::size_t first : buffers[down].as<std::uint8_t>()) {
      for (const std::size_t second : buffers[across].as<std::uint8_t>()) {
        *score++ = blosum62[first * symbols + second];
      }
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const std::uint8_t> first(buffers[down]);
    const Elements<const std::uint8_t> second(buffers[across]);
    const Elements<const std::int32_t> score(buffers[substitutions]);
    const Elements<std::int32_t> table(buffers[totals]);
    const auto total = [&](std::int64_t row, std::int64_t column) {
      return row < 0 || column < 0 ? -(row + column + 2) * m_penalty
                                   : table[row * m_columns + column];
    };
    for (std::int64_t row = 0; row < m_rows; ++row) {
      for (std::int64_t column = 0; column < m_columns; ++column) {
        table[row * m_columns + column] = static_cast<std::int32_t>(
            std::max({total(row - 1, column - 1) + score[first[row] * symbols + second[column]],
                      total(row - 1, column) - m_penalty, total(row, column - 1) - m_penalty}));
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = nw_cl}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t group = configuration.integer("group_size");
    const Extent tiles{groups_for(m_columns, configuration.integer("tile_x")),
                       groups_for(m_rows, group * configuration.integer("cells_y"))};
    const Table table{static_cast<std::int32_t>(m_rows), static_cast<std::int32_t>(m_columns),
                      static_cast<std::int32_t>(m_penalty), symbols};
    for (std::int64_t diagonal = 0; diagonal < tiles.x + tiles.y - 1; ++diagonal) {
      const Range tile_rows{std::max<std::int64_t>(diagonal + 1 - tiles.x, 0),
                            std::min(diagonal + 1, tiles.y)};
      queue.launch({.kernel = "fill_tiles",
                    .groups = {tile_rows.size()},
                    .group_size = {group},
                    .arguments = {buffer(down), buffer(across), buffer(substitutions),
                                  buffer(scores), buffer(totals), scalar(table),
                                  int_argument(diagonal), int_argument(tile_rows.begin)}});
    }
  }

 private:
  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  /// For each symbol that stands against a gap.
  std::int64_t m_penalty = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::NeedlemanWunsch);
