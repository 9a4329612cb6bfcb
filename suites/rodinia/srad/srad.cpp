// Speckle-reducing anisotropic diffusion, which smooths an ultrasound image and keeps its edges.
// Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <cmath>
#include <portune/plugin.hpp>

#include "diffuse.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "suites/rodinia/common/number_reader.hpp"
#include "total.cl.hpp"

namespace portune::suites {
namespace {

/// `image` holds grey levels before and after a run, and their exponentials during it.
enum Buffers : BufferId {
  image,
  next_image,
  coefficients,
  to_north,
  to_south,
  to_west,
  to_east,
  partial_sums,
  next_partial_sums,
  totals,
};
enum Programs : std::size_t { diffusing, adding };

constexpr std::int64_t white = 255;
/// A quarter of lambda.
constexpr float rate = 0.5F / 4;
/// A pixel needs its southern neighbour's coefficient, which needs the row beyond.
constexpr std::int64_t halo = 2;

constexpr std::int64_t narrowest_tile = 16;
/// The items of a work-group that adds partial sums, and the number that it adds.
constexpr std::int64_t adding_items = 256;
constexpr std::int64_t block = 8192;

/// The rows that a device holds, and those of them to compute. The kernels declare the same.
struct Grid {
  std::int32_t rows;
  std::int32_t columns;
  std::int32_t begin_row;
  std::int32_t end_row;
};

std::vector<Parameter> parameters() {
  return {
      {"group_x", {4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512}, 256},
      {"group_y", {1, 2, 3, 4, 6, 8, 16}, 1},
      // The pixels of one work-item.
      {"cells_x", {1, 2, 3, 5, 8}, 1},
      {"cells_y", {1, 2, 3, 4, 5, 6, 8, 12}, 1},
      // Multiplies cells_x.
      {"vector_width", {1, 2, 4, 8, 16}, 1},
      // What a pass of its own stores: nothing, the coefficients, or the four differences too.
      {"stored_planes", {0, 1, 5}, 5},
      // Whether the pass that writes the image also sums it for the next step.
      {"fuse_sums", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "8 <= group_x * group_y <= 1024",
      "columns % vector_width == 0",
      "cells_y * vector_width <= 64",
      "group_x * cells_x * vector_width >= " + std::to_string(narrowest_tile),
  };
}

struct Picture {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<float> levels;
};

/// Reads the text form of PGM, and scales its levels to `white`.
Picture read_picture(const InputFile& file) {
  // A comment runs from # to the end of its line.
  std::string text(file.contents);
  bool in_comment = false;
  for (char& character : text) {
    in_comment = character == '#' || (in_comment && character != '\n' && character != '\r');
    character = in_comment ? ' ' : character;
  }
  NumberReader reader({file.path, text});
  if (reader.word("P2") != "P2") {
    reader.fail(
        "a PGM image in text form starts with P2, and this file does not; convert it with "
        "pnmtoplainpnm");
  }
  Picture picture;
  picture.columns = reader.integer("a width", 1, most_elements);
  picture.rows = reader.integer("a height", 1, most_elements / picture.columns);
  const std::int64_t brightest = reader.integer("the level of white", 1, 65535);
  while (std::ssize(picture.levels) < picture.rows * picture.columns) {
    const std::int64_t level = reader.integer("a grey level", 0, brightest);
    picture.levels.push_back(static_cast<float>(level * white) / static_cast<float>(brightest));
  }
  reader.expect_end();
  return picture;
}

/// The variance over the squared mean.
float speckle_of(std::span<const float> intensities) {
  double sum = 0;
  double squares = 0;
  for (const double intensity : intensities) {
    sum += intensity;
    squares += intensity * intensity;
  }
  return static_cast<float>(squares * static_cast<double>(intensities.size()) / (sum * sum) - 1);
}

/// A pixel's neighbours, as indices.
struct Around {
  std::int64_t north;
  std::int64_t south;
  std::int64_t west;
  std::int64_t east;
};

class Srad final : public Workload {
 public:
  explicit Srad(Setup& setup) {
    if (const std::optional<InputFile> file = setup.inputs({"image"}).front()) {
      m_given = read_picture(*file);
      setup.fix_size({"rows", m_given.rows});
      setup.fix_size({"columns", m_given.columns});
    }
    read_sizes(setup, {{"rows", m_rows, {20, 512, 7200}},
                       {.name = "columns",
                        .target = m_columns,
                        .presets = {48, 512, 7200},
                        .follows_first = true},
                       {"steps", m_steps, {2, 6, 6}}});
    require_indexable("rows x columns", {m_rows, m_columns});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t pixels = m_rows * m_columns;
    // In grey levels. Rounding reaches 2e-4 in 6 steps and 1e-3 in 100, since edges magnify it.
    const Tolerance tolerance{5e-5 * static_cast<double>(m_steps + 10)};
    std::vector<Buffer> buffers{
        partitioned(updated_buffer("image", ElementType::float32, pixels, tolerance), halo)};
    for (const char* name :
         {"next_image", "coefficients", "to_north", "to_south", "to_west", "to_east"}) {
      buffers.push_back(partitioned(scratch_buffer(name, ElementType::float32, pixels), halo));
    }
    const std::int64_t most_groups = m_rows * groups_for(m_columns, narrowest_tile);
    for (const char* name : {"partial_sums", "next_partial_sums"}) {
      buffers.push_back(scratch_buffer(name, ElementType::float32, 2 * most_groups));
    }
    buffers.push_back(
        reduced(scratch_buffer("totals", ElementType::float32, 2), Distribution::reduced_by_sum));

    const auto updates = static_cast<double>(pixels * m_steps);
    // Taking exponentials and logarithms are two more passes.
    const auto conversions = static_cast<double>(2 * pixels);
    return {.name = "rodinia/srad",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = buffers,
            .extent = m_rows,
            .work = Work{updates, "pixel updates", 2 * sizeof(float) * (updates + conversions),
                         42 * updates + 2 * conversions}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    if (m_given.levels.empty()) {
      fill_reals(buffers[image].as<float>(), image, 0, white);
    } else {
      std::ranges::copy(m_given.levels, buffers[image].as<float>().begin());
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<float> before(buffers[next_image]);
    const Elements<float> after(buffers[image]);
    for (float& pixel : after) {
      pixel = std::exp(pixel / white);
    }
    for (std::int64_t step = 0; step < m_steps; ++step) {
      std::ranges::copy(after, before.begin());
      reference_step(before, Elements<float>(buffers[coefficients]), after);
    }
    for (float& pixel : after) {
      pixel = white * std::log(pixel);
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = with_helpers(diffuse_cl)},
            {.source = with_helpers(total_cl), .define_parameters = false}};
  }

  /// Step 0 takes the exponentials. Each step leaves the sums that the next one needs, so none
  /// is divisible.
  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = 1 + m_steps, .phases = {{.shares = {image, totals}}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const Range part = queue.part();
    const auto pass = [&](const char* kernel, Range rows, std::vector<Argument> arguments) {
      const Range held = queue.held(image);
      const Grid grid{static_cast<std::int32_t>(held.size()), static_cast<std::int32_t>(m_columns),
                      static_cast<std::int32_t>(rows.begin - held.begin),
                      static_cast<std::int32_t>(rows.end - held.begin)};
      arguments.insert(arguments.begin(), scalar(grid));
      queue.launch({diffusing,
                    kernel,
                    tiles_over(rows, configuration),
                    {configuration.integer("group_x"), configuration.integer("group_y")},
                    std::move(arguments)});
    };

    if (position.step == 0) {
      pass("extract", part, {buffer(image), buffer(next_image), buffer(partial_sums)});
    } else {
      const auto per_pixel = static_cast<float>(1 / static_cast<double>(m_rows * m_columns));
      std::vector<Argument> arguments{buffer(image),        buffer(totals),   scalar(per_pixel),
                                      buffer(coefficients), buffer(to_north), buffer(to_south),
                                      buffer(to_west),      buffer(to_east)};
      if (configuration.integer("stored_planes") > 0) {
        // One row more than the part, which saves an exchange.
        pass("store_planes", {part.begin, std::min(part.end + 1, m_rows)}, arguments);
      }
      arguments.insert(arguments.end(), {scalar(rate), buffer(next_image), buffer(partial_sums)});
      pass("diffuse", part, arguments);
    }

    if (position.step == m_steps) {
      pass("compress", part, {buffer(next_image), buffer(image)});
      return;
    }
    queue.swap(image, next_image);
    if (!configuration.flag("fuse_sums")) {
      pass("sum_up", part, {buffer(image), buffer(partial_sums)});
    }
    const Extent tiles = tiles_over(part, configuration);
    add_partial_sums(tiles.x * tiles.y, queue);
  }

 private:
  [[nodiscard]] Extent tiles_over(Range rows, const Configuration& configuration) const {
    return {
        groups_for(m_columns, configuration.integer("group_x") * configuration.integer("cells_x") *
                                  configuration.integer("vector_width")),
        groups_for(rows.size(),
                   configuration.integer("group_y") * configuration.integer("cells_y"))};
  }

  /// Leaves their sum in `totals`.
  static void add_partial_sums(std::int64_t count, Queue& queue) {
    do {
      const std::int64_t blocks = groups_for(count, block);
      queue.launch(
          {.program = adding,
           .kernel = "add_blocks",
           .groups = {blocks},
           .group_size = {adding_items},
           .arguments = {buffer(partial_sums), buffer(blocks > 1 ? next_partial_sums : totals),
                         local_array<float>(2 * adding_items), int_argument(count),
                         int_argument(block)}});
      queue.swap(partial_sums, next_partial_sums);
      count = blocks;
    } while (count > 1);
  }

  /// Calls `visit(pixel, around)`. A pixel stands in for a neighbour outside the image.
  template <class Visit>
  void for_each_pixel(Visit visit) const {
    for (std::int64_t row = 0; row < m_rows; ++row) {
      const std::int64_t north = row > 0 ? -m_columns : 0;
      const std::int64_t south = row < m_rows - 1 ? m_columns : 0;
      // With the ends of the row apart, the loop between them is vectorised.
      const std::int64_t first = row * m_columns;
      const std::int64_t last = first + m_columns - 1;
      visit(first, Around{first + north, first + south, first, std::min(first + 1, last)});
      for (std::int64_t pixel = first + 1; pixel < last; ++pixel) {
        visit(pixel, Around{pixel + north, pixel + south, pixel - 1, pixel + 1});
      }
      visit(last, Around{last + north, last + south, std::max(last - 1, first), last});
    }
  }

  void reference_step(Elements<float> before, Elements<float> coefficient,
                      Elements<float> after) const {
    const float speckle = speckle_of(before);
    for_each_pixel([=](std::int64_t pixel, Around around) {
      const float own = before[pixel];
      const float north = before[around.north] - own;
      const float south = before[around.south] - own;
      const float west = before[around.west] - own;
      const float east = before[around.east] - own;
      const float gradient =
          (north * north + south * south + west * west + east * east) / (own * own);
      const float laplacian = (north + south + west + east) / own;
      const float variation =
          (gradient / 2 - laplacian * laplacian / 16) / ((1 + laplacian / 4) * (1 + laplacian / 4));
      // 1 / (1 + (variation - speckle) / (speckle * (1 + speckle))), without the cancellation. In
      // a blank image it is a NaN, which this order of min's arguments turns into 1.
      coefficient[pixel] =
          std::min(1.0F, speckle * (1 + speckle) / (speckle * speckle + variation));
    });
    for_each_pixel([=](std::int64_t pixel, Around around) {
      const float own = before[pixel];
      after[pixel] = own + rate * (coefficient[pixel] * (before[around.north] - own) +
                                   coefficient[around.south] * (before[around.south] - own) +
                                   coefficient[pixel] * (before[around.west] - own) +
                                   coefficient[around.east] * (before[around.east] - own));
    });
  }

  std::int64_t m_rows = 0;
  std::int64_t m_columns = 0;
  std::int64_t m_steps = 0;
  /// The input file's, if there is one.
  Picture m_given;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::Srad);
