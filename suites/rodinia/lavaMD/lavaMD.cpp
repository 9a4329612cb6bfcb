// The potential and the force on particles, from those in their own box and the adjacent ones.
// Derived from Rodinia's benchmark of this name.

#include <algorithm>
#include <array>
#include <cmath>
#include <portune/plugin.hpp>
#include <portune/random.hpp>

#include "lavaMD.cl.hpp"
#include "suites/common/buffers.hpp"
#include "suites/common/launch.hpp"
#include "suites/common/programs.hpp"
#include "suites/common/sizes.hpp"
#include "unroll.cl.hpp"

namespace portune::suites {
namespace {

enum Buffers : BufferId { particles, charges, effects };

struct Particle {
  float v;
  float x;
  float y;
  float z;
};

/// The potential, and then the force.
template <class Real>
using Effect = std::array<Real, 4>;

constexpr float alpha = 0.5F;
constexpr std::int64_t most_per_box = 256;
constexpr std::int64_t warp = 32;

std::vector<Parameter> parameters() {
  return {
      {"vector_width", {1, 2, 4, 8, 16}, 1}, {"vectors_per_item", {1, 2, 3, 4, 5, 7}, 1},
      {"teams", {1, 2, 3, 4, 5, 10}, 1},     {"whole_warps", {false, true}, true, Binding::launch},
      {"local_boxes", {false, true}, true},  {"unroll_others", {1, 2, 4, 5, 10}, 1},
      {"base_two", {false, true}, false},
  };
}

std::vector<std::string> conditions() {
  return {
      "vectors_per_item * vector_width <= 32",
      "teams * per_box <= 512 * vectors_per_item * vector_width",
      // Longer bodies are slow to compile.
      "vectors_per_item * unroll_others <= 20",
  };
}

/// The boxes along one axis that touch `box`, or are it.
Range around(std::int64_t box, std::int64_t boxes) {
  return {std::max<std::int64_t>(box - 1, 0), std::min(box + 2, boxes)};
}

class LavaMd final : public Workload {
 public:
  explicit LavaMd(Setup& setup) {
    read_sizes(
        setup,
        {{"boxes_x", m_boxes.x, {2, 3, 12}},
         {.name = "boxes_y", .target = m_boxes.y, .presets = {2, 3, 12}, .follows_first = true},
         {.name = "boxes_z", .target = m_boxes.z, .presets = {3, 3, 12}, .follows_first = true},
         {.name = "per_box",
          .target = m_per_box,
          .presets = {11, 100, 100},
          .most = most_per_box}});
    require_indexable("the number of particles", {m_boxes.x, m_boxes.y, m_boxes.z, m_per_box});
  }

  [[nodiscard]] Declaration declare() const override {
    const std::int64_t count = m_boxes.x * m_boxes.y * m_boxes.z * m_per_box;
    const auto pairs = static_cast<double>((3 * m_boxes.x - 2) * (3 * m_boxes.y - 2) *
                                           (3 * m_boxes.z - 2) * m_per_box * m_per_box);
    // An effect is a sum of up to 27 terms for each particle of a box, and a typical term is 0.4.
    const Tolerance tolerance{.absolute = 5e-5 * static_cast<double>(m_per_box), .relative = 1e-5};
    return {.name = "rodinia/lavaMD",
            .parameters = parameters(),
            .conditions = conditions(),
            .buffers = {partitioned(input_buffer("particles", ElementType::float32, 4 * count), 1),
                        partitioned(input_buffer("charges", ElementType::float32, count), 1),
                        partitioned(
                            output_buffer("effects", ElementType::float32, 4 * count, tolerance))},
            .extent = m_boxes.z,
            .work = Work{pairs, "interactions", 9 * sizeof(float) * static_cast<double>(count),
                         21 * pairs}};
  }

  /// Every number is one of 0.1, 0.2, ... 1.
  void fill(std::span<const HostBuffer> buffers) const override {
    for (const BufferId id : {particles, charges}) {
      std::uint64_t index = 0;
      for (float& value : buffers[id].as<float>()) {
        value = static_cast<float>(random_bits(id, index++) % 10 + 1) / 10;
      }
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const Elements<Effect<float>> results(buffers[effects]);
    for (std::int64_t own = 0; own < std::ssize(results); ++own) {
      std::ranges::transform(effect_on(own, buffers), results[own].begin(),
                             [](double sum) { return static_cast<float>(sum); });
    }
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = unroll_cl + with_helpers(lavaMD_cl)}};
  }

  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.phases = {{.divisible = true}}};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    const std::int64_t teams = configuration.integer("teams");
    const std::int64_t items =
        teams * groups_for(m_per_box, configuration.integer("vectors_per_item") *
                                          configuration.integer("vector_width"));
    const std::int64_t staged = configuration.flag("local_boxes") ? m_per_box : 0;
    const Range held = queue.held(particles);
    queue.launch(
        {.kernel = "add_effects",
         .groups = {m_boxes.x, m_boxes.y, queue.part().size()},
         .group_size = {configuration.flag("whole_warps") ? rounded_up(items, warp) : items},
         .arguments = {buffer(particles), buffer(charges), buffer(effects),
                       local_array<Particle>(staged), local_array<float>(staged),
                       local_array<Effect<float>>(teams > 1 ? teams * m_per_box : 0),
                       int_argument(m_boxes.x), int_argument(m_boxes.y), int_argument(held.size()),
                       int_argument(queue.part().begin - held.begin),
                       int_argument(queue.held(effects).begin - held.begin),
                       int_argument(m_per_box)}});
  }

 private:
  [[nodiscard]] Effect<double> effect_on(std::int64_t index,
                                         std::span<const HostBuffer> buffers) const {
    const Elements<const Particle> all(buffers[particles]);
    const Elements<const float> charge(buffers[charges]);
    const Particle own = all[index];
    const std::int64_t box = index / m_per_box;
    const Range along_x = around(box % m_boxes.x, m_boxes.x);
    const Range along_y = around(box / m_boxes.x % m_boxes.y, m_boxes.y);
    const Range along_z = around(box / m_boxes.x / m_boxes.y, m_boxes.z);
    Effect<double> effect{};
    for (std::int64_t z = along_z.begin; z < along_z.end; ++z) {
      for (std::int64_t y = along_y.begin; y < along_y.end; ++y) {
        const std::int64_t row = (z * m_boxes.y + y) * m_boxes.x;
        for (std::int64_t j = (row + along_x.begin) * m_per_box;
             j < (row + along_x.end) * m_per_box; ++j) {
          const Particle other = all[j];
          const float r = own.v + other.v - (own.x * other.x + own.y * other.y + own.z * other.z);
          const float potential = charge[j] * std::exp(-2 * alpha * alpha * r);
          effect[0] += static_cast<double>(potential);
          effect[1] += static_cast<double>(2 * potential * (own.x - other.x));
          effect[2] += static_cast<double>(2 * potential * (own.y - other.y));
          effect[3] += static_cast<double>(2 * potential * (own.z - other.z));
        }
      }
    }
    return effect;
  }

  Extent m_boxes;
  std::int64_t m_per_box = 0;
};

}  // namespace
}  // namespace portune::suites

PORTUNE_WORKLOAD(portune::suites::LavaMd);
