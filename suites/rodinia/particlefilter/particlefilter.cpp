// Follows a bright disc through a noisy video with a particle filter. Derived from Rodinia's
// benchmark of this name.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>
#include <portune/plugin.hpp>
#include <portune/random.hpp>

#include "particles.cl.hpp"
#include "scans.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/fill.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "totals.cl.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId {
  video,
  offsets,
  normals,
  weights,
  positions,
  states,
  brightness,
  track,
  drawn,
  disc_sums,
  peaks,
  moments,
  cumulative,
  tile_weights,
  spacing,
};
enum Programs : std::size_t { per_particle, per_frame };

struct Point {
  std::int32_t x;
  std::int32_t y;
};

/// The disc is the pixels nearer to its middle than one more than this.
constexpr std::int32_t reach = 4;
constexpr std::int32_t disc_pixels = 69;
constexpr double background = 100;
/// Faint enough that a particle a few pixels off the disc keeps some weight. At Rodinia's 228,
/// every weight is full or 0.
constexpr double foreground = 124;
constexpr double noise = 5;
/// In pixels for each frame: how the disc moves, and the deviation of the particles' guesses.
constexpr Point drift{1, -2};
constexpr Point spread{5, 2};

/// The fixed-point units. With the limits on the sizes, every sum fits 64 bits.
constexpr std::int32_t pixel = 256;
constexpr double full_weight = 1 << 16;
constexpr std::uint32_t mark_bits = 20;
constexpr std::int64_t most_particles = std::int64_t{1} << 26;
constexpr std::int64_t longest_side = 1024;

/// A particle draws from a table of normal deviates, by the top bits of its generator.
constexpr std::uint32_t normal_bits = 12;
/// A table has the weight by how much darker a disc is than the brightest. The last are 0.
constexpr std::int32_t weight_count = 800;

constexpr std::int64_t smallest_tile = 128;
constexpr std::int64_t mapping_items = 32;
constexpr std::int64_t scanning_items = 256;

std::vector<Parameter> parameters() {
  return {
      {"group_size", {1, 8, 32, 64, 96, 128, 192, 256, 384, 512}, 512},
      {"particles_per_item", {1, 2, 3, 4, 6, 8, 12, 16, 32, 128, 512, 2048}, 1},
      {"unroll_disc", {false, true}, false},
      {"map_discs", {false, true}, false},
      {"adjacent_marks", {false, true}, false},
      {"resume_search", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      // A tile's weight fits 32 bits.
      std::to_string(smallest_tile) + " <= group_size * particles_per_item <= 16384",
      "particles_per_item > 1 or not resume_search",
      "min(group_size, particles_per_item) > 1 or not adjacent_marks",
  };
}

/// By the method of Box and Muller.
double random_normal(std::uint64_t seed, std::uint64_t index) {
  return std::sqrt(-2 * std::log(1 - random_unit(seed, 2 * index))) *
         std::cos(2 * std::numbers::pi * random_unit(seed, 2 * index + 1));
}

bool in_disc(std::int64_t x, std::int64_t y) {
  constexpr std::int64_t radius = reach + 1;
  return x * x + y * y < radius * radius;
}

/// Where a frame's first mark is, as a fraction of the distance between marks.
std::int64_t phase_of(std::int64_t frame) {
  return static_cast<std::int64_t>(random_bits(spacing, static_cast<std::uint64_t>(frame)) >>
                                   (64 - mark_bits));
}

/// The log-likelihood is the disc's mean of ((I - background)^2 - (I - foreground)^2) / 2 noise^2,
/// which is linear in the sum of its pixels.
void fill_weights(Elements<std::int32_t> table) {
  constexpr double slope = (foreground - background) / (noise * noise * disc_pixels);
  for (std::int32_t darker = 0; darker < weight_count; ++darker) {
    table[darker] = static_cast<std::int32_t>(full_weight * std::exp(-slope * darker));
  }
}

class ParticleFilter final : public Workload {
 public:
  explicit ParticleFilter(Setup& setup) {
    read_sizes(setup, {{.name = "particles",
                        .target = m_particles,
                        .presets = {600, 40'000, 15'000'000},
                        .most = most_particles},
                       {.name = "side",
                        .target = m_side,
                        .presets = {20, 128, 128},
                        .least = 2 * reach + 1,
                        .most = longest_side},
                       {"frames", m_frames, {2, 9, 4}}});
    require_indexable("side x side x frames", {m_side, m_side, m_frames});
  }

  [[nodiscard]] Declaration declare() const override {
    constexpr ElementType integer = ElementType::int32;
    const auto updates = static_cast<double>(m_particles * m_frames);
    return {.name = "rodinia/particlefilter",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {input_buffer("video", ElementType::uint8, m_side * m_side * m_frames),
                        input_buffer("offsets", integer, disc_pixels),
                        input_buffer("normals", integer, 1 << normal_bits),
                        input_buffer("weights", integer, weight_count),
                        updated_buffer("positions", integer, 2 * m_particles),
                        updated_buffer("states", ElementType::uint32, m_particles),
                        output_buffer("brightness", integer, m_particles),
                        output_buffer("track", ElementType::float32, 2 * m_frames, exactly),
                        scratch_buffer("drawn", integer, 2 * m_particles),
                        scratch_buffer("disc_sums", integer, m_side * m_side),
                        working_buffer("peaks", integer, m_frames),
                        working_buffer("moments", ElementType::uint64, 2 * m_frames),
                        scratch_buffer("cumulative", ElementType::uint32, m_particles),
                        scratch_buffer("tile_weights", ElementType::uint64,
                                       groups_for(m_particles, smallest_tile) + 1),
                        scratch_buffer("spacing", ElementType::uint64, 2)},
            // A particle's position and generator are read and written.
            .work = Work{updates, "particle updates", 24 * updates, (disc_pixels + 20) * updates}};
  }

  void fill(std::span<const HostBuffer> buffers) const override {
    film(buffers[video].as<std::uint8_t>());
    auto offset = buffers[offsets].as<std::int32_t>().begin();
    for (std::int64_t y = -reach; y <= reach; ++y) {
      for (std::int64_t x = -reach; x <= reach; ++x) {
        if (in_disc(x, y)) {
          *offset++ = static_cast<std::int32_t>(y * m_side + x);
        }
      }
    }
    std::uint64_t index = 0;
    for (std::int32_t& deviate : buffers[normals].as<std::int32_t>()) {
      deviate = static_cast<std::int32_t>(std::lround(pixel * random_normal(normals, index++)));
    }
    fill_weights(Elements<std::int32_t>(buffers[weights]));
    std::ranges::fill(buffers[positions].as<std::int32_t>(),
                      static_cast<std::int32_t>(m_side / 2 * pixel));
    using Limits = std::numeric_limits<std::int32_t>;
    fill_integers(buffers[states].as<std::int32_t>(), states, Limits::min(), Limits::max());
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    for (std::int64_t frame = 0; frame < m_frames; ++frame) {
      reference_move(frame, buffers);
      reference_resample(frame, buffers);
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    const std::vector<std::string> constants{
        define_option("REACH", reach),          define_option("DISC_PIXELS", disc_pixels),
        define_option("DRIFT_X", drift.x),      define_option("DRIFT_Y", drift.y),
        define_option("SPREAD_X", spread.x),    define_option("SPREAD_Y", spread.y),
        define_option("PIXEL", pixel),          define_option("MARK_BITS", mark_bits),
        define_option("WEIGHTS", weight_count), define_option("NORMAL_BITS", normal_bits)};
    return {{.source = scans_cl + with_helpers(particles_cl), .options = constants},
            {.source = scans_cl + with_helpers(totals_cl),
             .options = constants,
             .define_parameters = false}};
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.steps = m_frames};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const std::int64_t group = configuration.integer("group_size");
    const std::int64_t tiles =
        groups_for(m_particles, group * configuration.integer("particles_per_item"));
    const Argument particles = int_argument(m_particles);
    const Argument frame = int_argument(position.step);
    const auto for_each_tile = [&](const char* kernel, std::vector<Argument> arguments) {
      queue.launch({per_particle, kernel, {tiles}, {group}, std::move(arguments)});
    };

    if (configuration.flag("map_discs")) {
      const std::int64_t inner_side = m_side - reach - reach;
      queue.launch({.program = per_particle,
                    .kernel = "sum_all_discs",
                    .groups = {groups_for(inner_side, mapping_items), inner_side},
                    .group_size = {mapping_items},
                    .arguments = {buffer(video), buffer(offsets), buffer(disc_sums),
                                  int_argument(m_side), frame}});
    }
    for_each_tile("move", {buffer(positions), buffer(states), buffer(normals), buffer(video),
                           buffer(offsets), buffer(disc_sums), buffer(brightness), buffer(peaks),
                           particles, int_argument(m_side), frame});
    for_each_tile("weigh",
                  {buffer(positions), buffer(brightness), buffer(peaks), buffer(weights),
                   buffer(cumulative), buffer(tile_weights), buffer(moments), particles, frame});
    queue.launch({.program = per_frame,
                  .kernel = "accumulate",
                  .group_size = {scanning_items},
                  .arguments = {buffer(tile_weights), local_array<std::uint64_t>(scanning_items),
                                int_argument(tiles)}});
    queue.launch({.program = per_frame,
                  .kernel = "conclude",
                  .arguments = {buffer(tile_weights), buffer(moments), buffer(track),
                                buffer(spacing), int_argument(tiles), particles, frame,
                                int_argument(phase_of(position.step))}});
    for_each_tile("resample", {buffer(positions), buffer(cumulative), buffer(tile_weights),
                               buffer(spacing), buffer(drawn), particles});
    queue.swap(positions, drawn);
  }

 private:
  /// The disc sets out from the middle, and has moved once by the first frame.
  void film(std::span<std::uint8_t> pixels) const {
    std::size_t at = 0;
    for (std::int64_t moves = 1; moves <= m_frames; ++moves) {
      for (std::int64_t y = 0; y < m_side; ++y) {
        for (std::int64_t x = 0; x < m_side; ++x, ++at) {
          const bool lit =
              in_disc(x - m_side / 2 - moves * drift.x, y - m_side / 2 - moves * drift.y);
          const double level = (lit ? foreground : background) + noise * random_normal(video, at);
          pixels[at] = static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0));
        }
      }
    }
  }

  void reference_move(std::int64_t frame, std::span<const HostBuffer> buffers) const {
    const Elements<const std::uint8_t> pixels(buffers[video]);
    const Elements<const std::int32_t> disc(buffers[offsets]);
    const Elements<const std::int32_t> normal(buffers[normals]);
    const Elements<Point> position(buffers[positions]);
    const Elements<std::uint32_t> state(buffers[states]);
    const Elements<std::int32_t> sum(buffers[brightness]);
    const auto last = static_cast<std::int32_t>(m_side - 1 - reach);
    for (std::int64_t particle = 0; particle < m_particles; ++particle) {
      Point& place = position[particle];
      for (const auto axis : {&Point::x, &Point::y}) {
        state[particle] = state[particle] * 1103515245 + 12345;
        const std::int32_t deviate = normal[state[particle] >> (32 - normal_bits)];
        place.*axis = std::clamp(place.*axis + drift.*axis * pixel + spread.*axis * deviate,
                                 reach * pixel, last * pixel);
      }
      const std::int64_t middle =
          (frame * m_side + (place.y + pixel / 2) / pixel) * m_side + (place.x + pixel / 2) / pixel;
      sum[particle] = std::transform_reduce(
          disc.begin(), disc.end(), 0, std::plus(),
          [&](std::int32_t offset) -> std::int32_t { return pixels[middle + offset]; });
    }
  }

  void reference_resample(std::int64_t frame, std::span<const HostBuffer> buffers) const {
    const Elements<const std::int32_t> table(buffers[weights]);
    const Elements<const std::int32_t> sum(buffers[brightness]);
    const Elements<Point> position(buffers[positions]);
    const std::int32_t peak = std::ranges::max(sum);
    const auto weight = [&](std::int64_t particle) -> std::int64_t {
      return table[std::min(peak - sum[particle], weight_count - 1)];
    };

    std::int64_t total = 0;
    std::array<std::int64_t, 2> moment{};
    for (std::int64_t particle = 0; particle < m_particles; ++particle) {
      total += weight(particle);
      moment[0] += weight(particle) * position[particle].x;
      moment[1] += weight(particle) * position[particle].y;
    }
    std::ranges::transform(moment, &Elements<float>(buffers[track])[2 * frame],
                           [&](std::int64_t along_axis) {
                             const std::int64_t mean = along_axis / total;
                             return static_cast<float>(mean) / pixel;
                           });

    const Elements<Point> next(buffers[drawn]);
    const std::int64_t step = (total << mark_bits) / m_particles;
    const std::int64_t first_mark = step * phase_of(frame) >> mark_bits;
    std::int64_t parent = 0;
    std::int64_t passed = weight(parent);
    for (std::int64_t particle = 0; particle < m_particles; ++particle) {
      while (passed <= (first_mark + particle * step) >> mark_bits) {
        passed += weight(++parent);
      }
      next[particle] = position[parent];
    }
    std::ranges::copy(next, position.begin());
  }

  std::int64_t m_particles = 0;
  std::int64_t m_side = 0;
  std::int64_t m_frames = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::ParticleFilter);
