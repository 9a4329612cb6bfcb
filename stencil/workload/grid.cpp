#include "stencil/workload/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "core/error.hpp"

namespace portune::stencil {
namespace {

constexpr std::array<const char*, axis_count> side_names = {"width", "height", "depth"};
/// Kernels count pixels in an `int`.
constexpr std::int64_t most_grid_pixels = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t most_grid_steps = 1'000'000'000;

/// They leave the steps alone. The second is the default.
std::vector<SizePreset> grid_presets(const Stencil& stencil) {
  if (stencil.grid_size) {
    const std::vector sides(stencil.grid_size->begin(),
                            stencil.grid_size->begin() + stencil.dimensions);
    return {{"tiny", sides}, {"small", sides}, {"large", sides}};
  }
  if (stencil.dimensions == 3) {
    return {{"tiny", {24, 12, 10}}, {"small", {256, 128, 128}}, {"large", {512, 512, 256}}};
  }
  return {{"tiny", {64, 48}}, {"small", {2048, 2048}}, {"large", {8192, 8192}}};
}

/// Of the first image whose file has a shape, with the width first. Empty if there is none.
std::vector<std::int64_t> sides_in_files(const Stencil& stencil,
                                         std::span<const std::optional<DataFile>> files) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::optional<DataFile>& file = files[i];
    if (!file || stencil.variable(stencil.arguments[i]).shape != Shape::image) {
      continue;
    }
    if (const std::optional<ArrayShape> shape = file->shape()) {
      if (std::ssize(*shape) != stencil.dimensions) {
        file->refuse(fmt::format("has the shape {}, and the stencil needs ({}height, width)",
                                 shape_text(*shape), stencil.dimensions == 3 ? "depth, " : ""));
      }
      return {shape->rbegin(), shape->rend()};
    }
  }
  return {};
}

/// In "64x64x64" the third number would set the steps, where the user surely meant a depth. The
/// sizes are declared with a depth for a moment, to see whether a request reaches it.
bool requests_depth(std::vector<Size> sizes, const std::vector<SizePreset>& presets, Setup& setup) {
  constexpr std::int64_t unset = -1;
  sizes.insert(sizes.begin() + 2, {side_names[2], unset});
  try {
    return setup.sizes(sizes, presets)[2] != unset;
  } catch (const InputError&) {
    // The true declaration refuses the request too, and names the true sizes.
    return false;
  }
}

std::vector<std::int64_t> requested_sizes(const Stencil& stencil, Setup& setup) {
  const std::vector<SizePreset> presets = grid_presets(stencil);
  const std::vector<std::int64_t>& usual = presets[1].values;
  std::vector<Size> defaults;
  defaults.reserve(usual.size() + 1);
  for (const std::int64_t side : usual) {
    defaults.push_back({side_names.at(defaults.size()), side, true});
  }
  defaults.push_back({"steps", 1});
  if (stencil.dimensions == 2 && requests_depth(defaults, presets, setup)) {
    throw InputError("--size: the stencil has two dimensions; for steps, add --size steps=N");
  }
  std::vector<std::int64_t> sizes = setup.sizes(defaults, presets);
  if (stencil.grid_size && !std::equal(usual.begin(), usual.end(), sizes.begin())) {
    throw InputError(fmt::format("--size: grid_size fixes the grid at {}", fmt::join(usual, "x")));
  }
  return sizes;
}

void require_usable(const Grid& grid) {
  const auto sides = std::span(grid.extent).first(grid.last_axis() + 1);
  double pixels = 1;
  for (const std::int64_t side : sides) {
    pixels *= static_cast<double>(side);
  }
  if (pixels < 1 || pixels > most_grid_pixels) {
    throw InputError(fmt::format("the grid is {}, and must have from 1 to {} pixels",
                                 fmt::join(sides, "x"), most_grid_pixels));
  }
  if (grid.steps < 1 || grid.steps > most_grid_steps) {
    throw InputError(
        fmt::format("steps is {}, and must be from 1 to {}", grid.steps, most_grid_steps));
  }
}

}  // namespace

ArrayShape Grid::shape() const { return {extent.rend() - dimensions, extent.rend()}; }

Grid settle_grid(const Stencil& stencil, std::span<const std::optional<DataFile>> files,
                 Setup& setup) {
  if (!stencil.grid_size) {
    const std::vector<std::int64_t> sides = sides_in_files(stencil, files);
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
      setup.fix_size({side_names.at(axis), sides[axis]});
    }
  }
  const std::vector<std::int64_t> sizes = requested_sizes(stencil, setup);
  Grid grid{.dimensions = stencil.dimensions, .steps = sizes.back()};
  std::copy_n(sizes.begin(), grid.dimensions, grid.extent.begin());
  require_usable(grid);
  return grid;
}

ArrayShape image_shape(const std::map<std::string, std::int64_t>& sizes) {
  ArrayShape shape;
  for (const char* name : side_names) {
    if (const auto side = sizes.find(name); side != sizes.end()) {
      shape.insert(shape.begin(), side->second);
    }
  }
  return shape;
}

}  // namespace portune::stencil
