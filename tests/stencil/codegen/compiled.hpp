// A stencil's kernel, and how to hold it against the reference without any other part of portune.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "core/device.hpp"
#include "core/space/space.hpp"
#include "stencil/codegen/kernel.hpp"

namespace portune::testing {

using Grid3 = std::array<std::int64_t, 3>;
using Choices = std::map<std::string, std::int64_t>;

struct Compiled {
  /// Integer scalars are given as 2. Real ones are left to the launch, which passes 0.5.
  explicit Compiled(std::string_view text, const Grid3& extent = {64, 64, 1});

  [[nodiscard]] Space space() const;
  /// The defaults, but for `choices`.
  [[nodiscard]] Values configuration(const Choices& choices = {}) const;
  /// Computes the grid in uneven parts, each from buffers that hold no more than it needs. Returns
  /// the first difference from the reference, or nothing.
  [[nodiscard]] std::string fault_on(Device& device, const Values& values) const;

  stencil::Stencil parsed;
  stencil::Givens givens;
  stencil::Analysis analysis;
  stencil::TunableKernel kernel;
};

}  // namespace portune::testing
