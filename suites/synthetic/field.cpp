#include "suites/synthetic/field.hpp"

#include <algorithm>
#include <cmath>
#include <portune/random.hpp>
#include <utility>
#include <vector>

#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"

namespace portune::suites {
namespace {

/// Works a row at a time, in loops that are vectorised.
class HostField {
 public:
  HostField(const Recipe& recipe, const Grid& grid, std::span<const HostBuffer> buffers)
      : m_recipe(recipe),
        m_grid(grid),
        m_taps(recipe.taps()),
        m_sources(buffers[sources]),
        m_choices(recipe.has_choices() ? buffers[choices].as<const std::int32_t>()
                                       : std::span<const std::int32_t>()),
        m_scratch(static_cast<std::size_t>(grid.pitch())),
        m_origins(m_scratch.size()) {
    for (std::int64_t column = 0; column < grid.columns; ++column) {
      m_origins[static_cast<std::size_t>(margin + column)] =
          margin + column * column_stride % grid.columns;
    }
    for (std::int64_t path = 0; path < recipe.paths; ++path) {
      const std::int64_t rounds = recipe.multiply_adds / chains + path;
      const double kept = std::pow(1 - 1.0 / decay_rounds, rounds);
      const double goal = -1 - static_cast<double>(path) / 4;
      m_paths.push_back({static_cast<float>(kept), static_cast<float>(goal * (1 - kept))});
    }
  }

  void advance_row(std::int64_t row, float pulse, Elements<float> before, Elements<float> after) {
    const Elements<float> line(std::span(&after[row * m_grid.pitch()], m_scratch.size()));
    store_force(row, line);
    const Elements<float> sum(m_scratch);
    std::ranges::fill(sum, 0.0F);
    float total_weight = 0;
    for (const Tap& tap : m_taps) {
      add_tap(row, tap, before, sum);
      total_weight += static_cast<float>(tap.weight);
    }
    const float scale = 1 / total_weight;
    for_each_column([=](std::int64_t at) { line[at] = sum[at] * scale + pulse * line[at]; });
  }

 private:
  /// What a path's multiply-adds come to.
  struct Line {
    float slope;
    float offset;
  };

  template <class Visit>
  void for_each_column(Visit visit) const {
    const std::int64_t end = margin + m_grid.columns;
    for (std::int64_t column = margin; column < end; ++column) {
      visit(column);
    }
  }

  void store_force(std::int64_t row, Elements<float> force) {
    const Elements<float> gain(m_scratch);
    std::ranges::fill(gain, 0.0F);
    const std::int64_t arrays = m_recipe.arrays;
    for (std::int64_t array = 0; array < arrays; ++array) {
      const float share =
          static_cast<float>(2 * (array + 1)) / static_cast<float>(arrays * (arrays + 1));
      const float* source = &m_sources[(row * arrays + array) * m_grid.pitch()];
      for_each_column([=](std::int64_t at) { gain[at] += share * source[at]; });
    }
    const std::int64_t first = row * m_grid.pitch();
    for_each_column([&](std::int64_t at) {
      const std::int64_t path = m_recipe.paths > 1 ? m_choices[first + at] % most_paths : 0;
      const Line line = m_paths[static_cast<std::size_t>(path)];
      force[at] = line.slope * gain[at] + line.offset;
    });
    for (std::int64_t root = 1; root <= m_recipe.roots; ++root) {
      const auto shift = static_cast<float>(root);
      for_each_column([=](std::int64_t at) { force[at] += 0.25F / std::sqrt(gain[at] + shift); });
    }
  }

  /// The nearest row of the field stands in for one outside it.
  void add_tap(std::int64_t row, const Tap& tap, Elements<float> before,
               Elements<float> sum) const {
    const float* line =
        &before[std::clamp<std::int64_t>(row + tap.row, 0, m_grid.rows - 1) * m_grid.pitch()];
    const auto add = [&, weight = static_cast<float>(tap.weight)](auto column_for) {
      for_each_column([=](std::int64_t at) { sum[at] += weight * line[column_for(at)]; });
    };
    if (m_recipe.pattern == Pattern::stride) {
      add([origins = m_origins.data()](std::int64_t at) { return origins[at]; });
    } else if (m_recipe.pattern == Pattern::gather) {
      add([own = &m_choices[row * m_grid.pitch()]](std::int64_t at) {
        return own[at] / most_paths;
      });
    } else {
      add([right = tap.column](std::int64_t at) { return at + right; });
    }
  }

  Recipe m_recipe;
  Grid m_grid;
  std::vector<Tap> m_taps;
  Elements<const float> m_sources;
  Elements<const std::int32_t> m_choices;
  std::vector<Line> m_paths;
  std::vector<float> m_scratch;
  /// The column that each reads under Pattern::stride.
  std::vector<std::int64_t> m_origins;
};

}  // namespace

float pulse_of(std::int64_t step) {
  constexpr std::uint64_t seed = choices + 1;
  const auto size = static_cast<float>(1 + random_unit(seed, static_cast<std::uint64_t>(step))) / 2;
  return step % 2 == 0 ? size : -size;
}

void fill_field(const Recipe& recipe, const Grid& grid, std::span<const HostBuffer> buffers) {
  fill_reals(buffers[field].as<float>(), field, -1, 1);
  fill_reals(buffers[sources].as<float>(), sources, 0, 1);
  if (recipe.has_choices()) {
    const auto scaled = [](std::uint64_t bits, std::int64_t count) {
      return static_cast<std::int64_t>(bits * static_cast<std::uint64_t>(count) >> 32U);
    };
    std::uint64_t index = 0;
    for (std::int32_t& choice : buffers[choices].as<std::int32_t>()) {
      const std::uint64_t bits = random_bits(choices, index++);
      choice = static_cast<std::int32_t>((margin + scaled(bits >> 32U, grid.columns)) * most_paths +
                                         scaled(bits & 0xFFFFFFFFU, recipe.paths));
    }
  }
}

void advance_field(const Recipe& recipe, const Grid& grid, std::span<const HostBuffer> buffers) {
  HostField host(recipe, grid, buffers);
  Elements<float> before(buffers[field]);
  Elements<float> after(buffers[next_field]);
  // That gives both the margins, and lets either be the first, so that `field` is the last.
  std::ranges::copy(before, after.begin());
  if (grid.steps % 2 == 1) {
    std::swap(before, after);
  }
  for (std::int64_t step = 0; step < grid.steps; ++step) {
    for (std::int64_t row = 0; row < grid.rows; ++row) {
      host.advance_row(row, pulse_of(step), before, after);
    }
    std::swap(before, after);
  }
}

}  // namespace portune::suites
