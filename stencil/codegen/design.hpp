// What can be chosen for one stencil, and what everything is called. The space and the source are
// both derived from this, and so agree.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stencil/analysis/analysis.hpp"
#include "stencil/codegen/lanes.hpp"
#include "stencil/codegen/names.hpp"
#include "stencil/codegen/unrolling.hpp"
#include "stencil/codegen/usage.hpp"

namespace portune::stencil::codegen {

/// What OpenCL promises on every device.
inline constexpr std::int64_t least_local_bytes = 32 << 10;
inline constexpr std::int64_t least_constant_bytes = 64 << 10;
inline constexpr int least_constant_arguments = 8;

struct MemoryChoice {
  /// Empty if that memory is not on offer.
  std::string parameter;
  /// By a directive.
  bool forced = false;

  [[nodiscard]] bool is_offered() const { return !parameter.empty(); }
};

struct ArgumentDesign {
  MemoryChoice local;
  MemoryChoice image;
  MemoryChoice constant;
  /// Of an image or an array.
  std::int64_t elements = 0;
  /// Whether it is an image that is read only a short way from the pixel. Such reads need no bounds
  /// checks in most of the grid.
  bool is_near = false;
  /// The identifiers that go with it, by their role, such as "first" for "in_first".
  std::map<std::string, std::string> names;
};

struct Design {
  /// All three must outlive it. Throws an InputError if a directive cannot be honoured.
  Design(const Stencil& its_stencil, const Givens& its_givens, const Analysis& its_analysis);

  const Stencil& stencil;
  const Givens& givens;
  const Analysis& analysis;
  std::array<std::int64_t, axis_count> extent;
  std::vector<Usage> usage;
  /// Nothing if it has no vector form.
  std::optional<Lanes> lanes;

  Names names;
  std::string kernel_name;
  /// Of the function that computes all of a work-item's rows at once.
  std::string jammed_name;
  /// Those of locals and parameters are empty.
  std::vector<std::string> variable_names;
  std::vector<std::string> function_names;
  /// For each array, table or image, the function that reads it at a vector of places.
  std::map<VariableId, std::string> gather_names;
  /// As Stencil::arguments.
  std::vector<ArgumentDesign> arguments;
  Unrolling unrolling;

  [[nodiscard]] std::size_t axes() const { return static_cast<std::size_t>(stencil.dimensions); }
  /// False for a scalar argument, which the source holds as a constant.
  [[nodiscard]] bool is_passed(VariableId id) const { return !givens.values.contains(id); }
  /// Of an array or an image.
  [[nodiscard]] std::int64_t length_of(VariableId id) const;
  /// How far a near image is read before and after the pixel, along an axis.
  [[nodiscard]] std::array<std::int64_t, 2> reach(std::size_t argument, std::size_t axis) const;
};

}  // namespace portune::stencil::codegen
