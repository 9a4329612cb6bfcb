// From an analysed stencil to an OpenCL kernel, the space of its variants, and its launches.
// docs/stencil-kernels.md describes the result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "portune/configuration.hpp"
#include "portune/launch.hpp"
#include "stencil/analysis/analysis.hpp"

namespace portune::stencil {

struct KernelArgument {
  enum class Role : std::uint8_t {
    /// An image or an array. Scalars are constants of the source.
    buffer,
    /// Each an int32. Slices are along the last axis, and the part's end is not included.
    part_begin,
    part_end,
    /// The slice of an image with which its buffer starts.
    first_held,
  };

  Role role = Role::buffer;
  /// As in the source.
  std::string name;
  /// A position in Stencil::arguments, except for the part's ends.
  std::size_t argument = 0;
  ElementType type = ElementType::int32;
  /// The parameter that turns this buffer into an OpenCL image when it is 1, if there is one.
  std::string image_parameter;
};

/// What a launch is given for one of the stencil's images or arrays.
struct Actual {
  BufferId buffer = 0;
  /// The slice with which an image's buffer starts. The buffer must hold the slices of the grid
  /// that the part's footprint covers, or all where that is unbounded. No others are touched.
  std::int64_t first_held = 0;
};

struct TunableKernel {
  std::string name;
  /// For the whole space. It needs a `#define` for each parameter, and no options.
  std::string source;
  /// All are integers, bound at build time, and have defaults.
  std::vector<Parameter> parameters;
  /// Over the parameters alone, so a configuration that was tuned at one size is valid at others.
  std::vector<std::string> conditions;
  /// In call order.
  std::vector<KernelArgument> arguments;
  /// For each axis of the stencil, the parameters whose product is the pixels that a work-group
  /// spans. The first is the group's size: block_size_x, block_size_y or block_size_z.
  std::vector<std::vector<std::string>> span_factors;
  std::array<std::int64_t, axis_count> extent{};

  /// Compute the slices of `part`, and may be repeated for one stretch after another.
  /// `actuals` is as Stencil::arguments.
  [[nodiscard]] std::vector<Launch> launches(const Configuration& configuration,
                                             portune::Range part,
                                             std::span<const Actual> actuals) const;
};

/// `analysis` is of `givens`, which must have the extent and every scalar. Throws an InputError if
/// a directive cannot be honoured, or if an array's length is unknown.
[[nodiscard]] TunableKernel generate_kernel(const Stencil& stencil, const Givens& givens,
                                            const Analysis& analysis);

}  // namespace portune::stencil
