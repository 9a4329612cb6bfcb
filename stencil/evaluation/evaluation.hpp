// A stencil's reference: its tree, interpreted on the host. It shares nothing with the analysis or
// the code generator.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "portune/margins.hpp"
#include "stencil/language/stencil.hpp"

namespace portune::stencil {

/// A scalar's value, or all the elements of an array or an image. In an image x runs fastest, and
/// rows have no padding.
using HostArgument = std::variant<Number, std::span<std::byte>>;

struct Evaluation {
  /// Of every image; z is 1 in two dimensions.
  std::array<std::int64_t, axis_count> extent = {1, 1, 1};
  /// As Stencil::arguments.
  std::vector<HostArgument> arguments;
  std::int64_t steps = 1;
  /// Positions in `arguments` of images of one type. Between one step and the next, each pair in
  /// turn exchanges its contents.
  std::vector<std::pair<std::size_t, std::size_t>> swaps;
};

/// Leaves the final contents in the images. Returns, as Stencil::arguments, how far a right kernel
/// may stray from them; that is empty for what is neither written nor swapped.
///
/// Throws an InputError that shows the place and the pixel for an index outside its array, an
/// integer division by zero, or a loop that does not end.
std::vector<Margins> evaluate(const Stencil& stencil, const Evaluation& evaluation);

}  // namespace portune::stencil
