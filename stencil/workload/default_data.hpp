// What a stencil's arguments hold when the user gives nothing. It is the same on every machine.
#pragma once

#include <cstdint>

#include "portune/workload.hpp"
#include "stencil/workload/grid.hpp"

namespace portune::stencil {

/// A side of the grid for an integer with a name such as `width`; otherwise 1, or 0.125 for a real.
[[nodiscard]] Number default_scalar(const Variable& variable, const Grid& grid);

/// For a position in Stencil::arguments.
[[nodiscard]] constexpr std::uint64_t seed_of(std::size_t argument) { return argument + 1; }

/// Reals are uniform on [0, 1). Integers lie in patches of bits and patches of bytes, so that both
/// a cellular automaton and a filter have something to do.
void generate_image(const HostBuffer& buffer, ElementType type, const Grid& grid,
                    std::uint64_t seed);

/// Reals are positive and add up to 1, so that a convolution is stable. Integers are from 1 to 8.
void generate_array(const HostBuffer& buffer, ElementType type, std::uint64_t seed);

}  // namespace portune::stencil
