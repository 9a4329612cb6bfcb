// JPEG 2000's reversible 5/3 wavelet transform of a colour picture. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <portune/plugin.hpp>
#include <portune/random.hpp>

#include "dwt2d.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/dwt2d/bitmap.hpp"

namespace portune::suites {
namespace {

/// `bands` has a plane for each colour. A level puts its low-pass halves at the top and the left.
enum Buffers : BufferId { pixels, bands, planes, next_planes };
enum Programs : std::size_t { from_planes, from_pixels };

constexpr std::int32_t middle_level = 128;
constexpr std::int64_t most_levels = 12;
constexpr std::int64_t splitting_items = 256;

/// The kernel declares the same structure.
struct Level {
  std::int32_t rows;
  std::int32_t columns;
  std::int32_t pitch;
  std::int32_t plane_size;
};

std::vector<Parameter> parameters() {
  return {
      {"group_size", {4, 8, 16, 32, 48, 64, 96, 128, 192, 256}, 96},
      // The pairs of columns of one work-item, and the pairs of rows of one window.
      {"pairs_x", {1, 2, 3, 4, 8, 16}, 1},
      {"pairs_y", {1, 2, 3, 4, 6}, 4},
      // The windows of one work-group.
      {"slides", {1, 2, 3, 4, 6, 8, 12, 16, 32}, 8, Binding::launch},
      {"local_window", {false, true}, true},
      // Whether the first level reads the pixels themselves, and not planes split from them.
      {"fuse_split", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      // Longer bodies are slow to compile.
      "pairs_x * pairs_y <= 16",
      "not local_window or 2 * pairs_y * (2 * group_size * pairs_x + 3) * 4 <= 48 * 1024",
  };
}

/// Lifts `length` lines of `width` samples across each other, from `source` into `target`, where
/// the low-pass lines come first. Lines are `pitch` apart.
void lift(const std::int32_t* source, std::int32_t* target, std::int64_t length, std::int64_t pitch,
          std::int64_t width) {
  if (length == 1) {
    std::copy_n(source, width, target);
    return;
  }
  const std::int64_t highs = length / 2;
  std::int32_t* const high = target + (length - highs) * pitch;
  for (std::int64_t i = 0; i < highs; ++i) {
    const std::int32_t* before = source + 2 * i * pitch;
    const std::int32_t* after = 2 * i + 2 < length ? before + 2 * pitch : before;
    for (std::int64_t x = 0; x < width; ++x) {
      high[i * pitch + x] = before[pitch + x] - ((before[x] + after[x]) >> 1);
    }
  }
  for (std::int64_t i = 0; i < length - highs; ++i) {
    const std::int32_t* before = high + std::max<std::int64_t>(i - 1, 0) * pitch;
    const std::int32_t* after = high + std::min(i, highs - 1) * pitch;
    for (std::int64_t x = 0; x < width; ++x) {
      target[i * pitch + x] = source[2 * i * pitch + x] + ((before[x] + after[x] + 2) >> 2);
    }
  }
}

class Dwt2d final : public Workload {
 public:
  explicit Dwt2d(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"picture"}).front()) {
      m_given = read_bitmap(*file);
      setup.fix_size({"rows", m_given.rows});
      setup.fix_size({"columns", m_given.columns});
    }
    read_sizes(setup,
               {{"rows", m_rows, {20, 512, 6144}},
                {.name = "columns",
                 .target = m_columns,
                 .presets = {40, 512, 6144},
                 .follows_first = true},
                {.name = "levels", .target = m_levels, .presets = {2, 3, 3}, .most = most_levels}});
    require_indexable("3 x rows x columns", {colours, m_rows, m_columns});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t samples = colours * m_rows * m_columns;
    double lifted = 0;
    for (std::int64_t depth = 0; depth < m_levels; ++depth) {
      lifted += static_cast<double>(colours * level_at(depth).rows * level_at(depth).columns);
    }
    // The first level reads a byte for each sample, where the others read an integer.
    const double bytes = 2 * sizeof(std::int32_t) * lifted -
                         (sizeof(std::int32_t) - 1) * static_cast<double>(samples);
    return {.name = "rodinia/dwt2d",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("pixels", ElementType::uint8, samples),
                        output_buffer("bands", ElementType::int32, samples),
                        scratch_buffer("planes", ElementType::int32, samples),
                        scratch_buffer("next_planes", ElementType::int32, samples)},
            .work = Work{static_cast<double>(m_rows * m_columns), "pixels", bytes, 7 * lifted}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    const std::span<std::uint8_t> samples = buffers[pixels].as<std::uint8_t>();
    if (m_given.samples.empty()) {
      std::ranges::generate(samples, [index = 0U]() mutable {
        return static_cast<std::uint8_t>(random_bits(pixels, index++));
      });
    } else {
      std::ranges::copy(m_given.samples, samples.begin());
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<const std::uint8_t> samples(buffers[pixels]);
    std::int32_t* const lifted_down = buffers[planes].as<std::int32_t>().data();
    for (std::int64_t colour = 0; colour < colours; ++colour) {
      std::int32_t* const plane =
          &Elements<std::int32_t>(buffers[bands])[colour * m_rows * m_columns];
      for (std::int64_t pixel = 0; pixel < m_rows * m_columns; ++pixel) {
        plane[pixel] = samples[pixel * colours + colour] - middle_level;
      }
      for (std::int64_t depth = 0; depth < m_levels; ++depth) {
        const Level level = level_at(depth);
        lift(plane, lifted_down, level.rows, m_columns, level.columns);
        for (std::int64_t row = 0; row < level.rows; ++row) {
          lift(lifted_down + row * m_columns, plane + row * m_columns, level.columns, 1, 1);
        }
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    std::vector<Program> sources{{dwt2d_cl, {"-DFROM_PIXELS=0"}}};
    if (configuration.flag("fuse_split")) {
      sources.push_back({dwt2d_cl, {"-DFROM_PIXELS=1"}});
    }
    return sources;
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = m_levels};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const bool reads_pixels = position.step == 0 && configuration.flag("fuse_split");
    if (position.step == 0 && !reads_pixels) {
      queue.launch(
          {.program = from_planes,
           .kernel = "split_planes",
           .groups = {groups_for(m_rows * m_columns, splitting_items)},
           .group_size = {splitting_items},
           .arguments = {buffer(pixels), buffer(planes), int_argument(m_rows * m_columns)}});
    }
    const Level level = level_at(position.step);
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t slides = configuration.integer("slides");
    queue.launch(
        {.program = reads_pixels ? from_pixels : from_planes,
         .kernel = "transform",
         .groups = {groups_for(level.columns, 2 * group * configuration.integer("pairs_x")),
                    colours, groups_for(level.rows, 2 * slides * configuration.integer("pairs_y"))},
         .group_size = {group},
         .arguments = {buffer(reads_pixels ? pixels : planes),
                       buffer(position.step == m_levels - 1 ? bands : next_planes), buffer(bands),
                       scalar(level), int_argument(slides)}});
    queue.swap(planes, next_planes);
  }

 private:
  [[nodiscard]] Level level_at(std::int64_t depth) const {
    const std::int64_t scale = std::int64_t{1} << depth;
    return {static_cast<std::int32_t>(groups_for(m_rows, scale)),
            static_cast<std::int32_t>(groups_for(m_columns, scale)),
            static_cast<std::int32_t>(m_columns), static_cast<std::int32_t>(m_rows * m_columns)};
  }

  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  std::int64_t m_levels = 0;
  /// The input file's, if there is one.
  Bitmap m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Dwt2d);
