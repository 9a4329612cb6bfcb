#include "stencil/workload/default_data.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include "core/workload/element.hpp"
#include "core/workload/random_fill.hpp"
#include "portune/random.hpp"

namespace portune::stencil {
namespace {

/// Diffusion at this rate is stable in three dimensions, and as a threshold it parts the pixels.
constexpr double default_real = 0.125;

constexpr std::array<std::pair<std::string_view, std::size_t>, 9> names_of_sides{{
    {"width", 0},
    {"cols", 0},
    {"columns", 0},
    {"nx", 0},
    {"height", 1},
    {"rows", 1},
    {"ny", 1},
    {"depth", 2},
    {"nz", 2},
}};

/// The patches' sides are odd, so that their edges fall everywhere within a work-group's tile.
bool lies_in_patch_of_bits(std::int64_t x, std::int64_t y) { return (x / 23 + y / 37) % 2 == 0; }

template <class T>
void generate_patches(std::span<T> pixels, const Grid& grid, std::uint64_t seed) {
  constexpr std::uint64_t byte_mask = std::is_same_v<T, std::int8_t> ? 127 : 255;
  std::size_t pixel = 0;
  for (std::int64_t row = 0; pixel < pixels.size(); ++row) {
    const std::int64_t y = row % grid.extent[1];
    for (std::int64_t x = 0; x < grid.extent[0]; ++x, ++pixel) {
      const std::uint64_t mask = lies_in_patch_of_bits(x, y) ? 1 : byte_mask;
      pixels[pixel] = static_cast<T>(random_bits(seed, pixel) & mask);
    }
  }
}

}  // namespace

Number default_scalar(const Variable& variable, const Grid& grid) {
  if (!is_integer(variable.type)) {
    return default_real;
  }
  for (const auto& [name, axis] : names_of_sides) {
    if (name == variable.name && axis <= grid.last_axis() &&
        size_of(variable.type) >= sizeof(std::int32_t)) {
      return grid.extent.at(axis);
    }
  }
  return std::int64_t{1};
}

void generate_image(const HostBuffer& buffer, ElementType type, const Grid& grid,
                    std::uint64_t seed) {
  with_element_type(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      generate_patches(buffer.as<T>(), grid, seed);
    } else {
      fill_with_random_reals(buffer.as<T>(), 1, seed);
    }
  });
}

void generate_array(const HostBuffer& buffer, ElementType type, std::uint64_t seed) {
  with_element_type(type, [&]<class T>(T) {
    const std::span<T> elements = buffer.as<T>();
    const auto weight = [&](std::size_t i) { return 1 + 8 * random_unit(seed, i); };
    double total = 0;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      total += weight(i);
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
      elements[i] = static_cast<T>(std::is_integral_v<T> ? weight(i) : weight(i) / total);
    }
  });
}

}  // namespace portune::stencil
