// A stencil with all that the user's flags and files settle.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/arrays/array.hpp"
#include "core/source_setup.hpp"
#include "stencil/analysis/analysis.hpp"
#include "stencil/workload/grid.hpp"
#include "stencil/workload/rotations.hpp"

namespace portune::stencil {

struct Instance {
  /// The file's stem, or a built-in stencil's whole name.
  std::string name;
  Stencil stencil;
  Grid grid;
  /// With every scalar's value.
  Givens givens;
  /// With every array's length.
  Analysis analysis;
  /// As Stencil::arguments: what the user gave for an image or an array.
  std::vector<std::optional<Array>> contents;
  /// Empty for a single step.
  std::vector<Rotation> rotations;
  /// The parser's warnings, and what was chosen in the user's place.
  std::vector<std::string> notes;

  /// Each takes a position in Stencil::arguments.
  [[nodiscard]] const Variable& variable(std::size_t argument) const {
    return stencil.variable(stencil.arguments[argument]);
  }
  [[nodiscard]] const Number& value(std::size_t argument) const {
    return givens.values.at(stencil.arguments[argument].variable);
  }
  /// Of an image or an array, in elements.
  [[nodiscard]] std::int64_t length(std::size_t argument) const;
};

/// Compiles SourceSetup::source. Throws InputError.
[[nodiscard]] Instance instantiate(SourceSetup& setup);

}  // namespace portune::stencil
