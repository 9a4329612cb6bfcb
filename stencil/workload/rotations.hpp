// How images trade their contents between one step and the next.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stencil/language/stencil.hpp"

namespace portune::stencil {

/// Positions in Stencil::arguments of two or more images of one type. Each takes the contents of
/// the next, and the last takes those of the first. No image is in two rotations.
using Rotation = std::vector<std::size_t>;

/// Pairs each image that is only written with the first free one of its type that is only read.
/// Those that `grid` names come first.
[[nodiscard]] std::vector<Rotation> default_rotations(const Stencil& stencil);

/// Reads "in:out", "u:new_u,v:new_v", "past:now:next" or "none". Throws InputError.
[[nodiscard]] std::vector<Rotation> parse_rotations(std::string_view text, const Stencil& stencil);
[[nodiscard]] std::string rotations_text(const std::vector<Rotation>& rotations,
                                         const Stencil& stencil);

/// The exchanges that carry them out, in order.
[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> swaps_of(
    const std::vector<Rotation>& rotations);

}  // namespace portune::stencil
