// Histogram equalisation of a grey image: count the levels, then spread them evenly.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <portune/plugin.hpp>
#include <portune/random.hpp>
#include <span>
#include <stdexcept>
#include <vector>

#include "equalize.cl.hpp"

namespace {

using namespace portune;

enum Buffers : BufferId { image, histogram, equalized };
enum Phases : std::size_t { counting, remapping };

constexpr std::size_t levels = 256;

class Equalize final : public Workload {
 public:
  explicit Equalize(Setup& setup)
      : m_pixels(setup.sizes({{"pixels", 1'000'000}}, {{"tiny", {10'001}}}).front()) {
    if (m_pixels > std::numeric_limits<std::uint32_t>::max()) {
      throw std::invalid_argument("the histogram cannot count 2^32 pixels");
    }
  }

  [[nodiscard]] Declaration declare() const override {
    const auto pixels = static_cast<std::size_t>(m_pixels);
    return {.name = "equalize",
            .parameters = {{"group_size", {32, 64, 128, 256}, 64},
                           {"local_histogram", {false, true}, false},
                           {"groups", {4, 16, 64, 256, 1024}, 64, Binding::launch}},
            .buffers = {{.name = "image",
                         .type = ElementType::uint8,
                         .length = pixels,
                         .access = Access::read_only,
                         .distribution = Distribution::partitioned},
                        {.name = "histogram",
                         .type = ElementType::uint32,
                         .length = levels,
                         .distribution = Distribution::reduced_by_sum},
                        {.name = "equalized",
                         .type = ElementType::uint8,
                         .length = pixels,
                         .access = Access::write_only,
                         .distribution = Distribution::partitioned}},
            .extent = m_pixels};
  }

  /// Squaring makes the image dark.
  void fill(std::span<const HostBuffer> buffers) const override {
    constexpr std::uint64_t seed = 1;
    const auto pixels = buffers[image].as<std::uint8_t>();
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const double brightness = random_unit(seed, i);
      pixels[i] = static_cast<std::uint8_t>(levels * brightness * brightness);
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    const auto pixels = buffers[image].as<std::uint8_t>();
    const auto counts = buffers[histogram].as<std::uint32_t>();
    for (const std::uint8_t level : pixels) {
      ++counts[level];
    }
    std::array<std::uint64_t, levels> not_brighter{};
    std::partial_sum(counts.begin(), counts.end(), not_brighter.begin());
    std::ranges::transform(
        pixels, buffers[equalized].as<std::uint8_t>().begin(), [&](std::uint8_t level) {
          return static_cast<std::uint8_t>(not_brighter[level] * (levels - 1) / pixels.size());
        });
  }

  [[nodiscard]] std::vector<Program> programs(
      const Configuration& /*configuration*/) const override {
    return {{.source = equalize_cl}};
  }

  /// In a split run, the parts' counts are added up between the two phases.
  [[nodiscard]] Plan plan(const Configuration& /*configuration*/) const override {
    return {.phases = {Phase{.shares = {histogram}}, Phase{}}};
  }

  void run(const Configuration& configuration, Position position, Queue& queue) const override {
    const Argument own_pixels = scalar(static_cast<std::uint32_t>(queue.part().size()));
    Launch launch{.groups = {configuration.integer("groups")},
                  .group_size = {configuration.integer("group_size")}};
    if (position.phase == counting) {
      launch.kernel = "count";
      launch.arguments = {buffer(image), buffer(histogram), own_pixels};
    } else {
      launch.kernel = "remap";
      launch.arguments = {buffer(image), buffer(histogram), buffer(equalized), own_pixels,
                          scalar(static_cast<std::uint32_t>(m_pixels))};
    }
    queue.launch(launch);
  }

 private:
  std::int64_t m_pixels;
};

}  // namespace

PORTUNE_WORKLOAD(Equalize);
