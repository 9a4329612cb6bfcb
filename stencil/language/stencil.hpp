// A stencil as its text alone defines it. What depends on the arguments' values or on the grid's
// size is in analysis/analysis.hpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/language/source.hpp"
#include "stencil/language/tree.hpp"

namespace portune::stencil {

enum class Storage : std::uint8_t {
  /// idx, idy or idz, an int32. Never assigned.
  coordinate,
  /// Of the stencil, and in sight of all its functions. Only the pixels of images are assigned.
  argument,
  /// A named constant or a table, with `values`, wherever it was declared. No Declare names it.
  constant,
  /// Comes to life at its Declare.
  local,
  /// Of a helper: a scalar by value, or a reference to a local array of the same type and length.
  parameter,
};

enum class Shape : std::uint8_t { scalar, array, image };

struct Variable {
  /// As the user wrote it, so it may repeat, or be a word that OpenCL reserves.
  std::string name;
  Place place;
  Storage storage = Storage::local;
  Shape shape = Shape::scalar;
  /// Of the scalar, or of each element.
  ElementType type = ElementType::int32;
  /// An array's elements, in all its dimensions. Only an argument may lack it (`float* w`).
  std::optional<std::int64_t> length;
  /// One for each element of a constant.
  std::vector<Number> values;
};

/// What a read outside the grid gives: zero, or the nearest pixel.
enum class Boundary : std::uint8_t { constant, clamped };

/// What the directives ask for. Only what is never written has any of these, and only an image
/// has `local` or `image`. `image` excludes `constant`.
struct MemoryDirectives {
  bool local = false;
  bool image = false;
  bool constant = false;
  bool constant_candidate = false;
};

struct StencilArgument {
  VariableId variable = 0;
  bool read = false;
  /// Only an image is. `analyse` makes sure that it is then only touched at the pixel's own place.
  bool written = false;
  /// Whether `grid` names it.
  bool in_grid = false;
  Boundary boundary = Boundary::constant;
  MemoryDirectives memory;
};

/// A helper that takes images, argument arrays or tables appears once for each choice of them, and
/// its body names them directly. So names may repeat. No function is recursive.
struct Function {
  std::string name;
  Place place;
  /// With a result, every way through the body ends in a Return.
  std::optional<ElementType> result;
  std::vector<VariableId> parameters;
  Block body;
};

struct Stencil {
  Source source;
  /// 2 or 3. Every image has that many.
  int dimensions = 2;
  /// From `grid_size`; z is 1 in two dimensions.
  std::optional<std::array<std::int64_t, 3>> grid_size;
  /// In the order of the signature. At least one is written.
  std::vector<StencilArgument> arguments;
  /// idx, idy and idz are 0, 1 and 2. The arguments follow, in their order.
  std::vector<Variable> variables;
  /// Those in use, each after all that it calls. The last is the stencil's own, which has
  /// `arguments` in place of parameters.
  std::vector<Function> functions;
  std::size_t expression_count = 0;
  std::size_t loop_count = 0;
  /// Each as Source::message gives it.
  std::vector<std::string> warnings;

  [[nodiscard]] const Function& entry() const { return functions.back(); }
  [[nodiscard]] const Variable& variable(const StencilArgument& argument) const {
    return variables[argument.variable];
  }
};

constexpr std::size_t axis_count = 3;

/// The position in Stencil::arguments of a variable that is an argument.
[[nodiscard]] constexpr std::size_t argument_index(VariableId variable) {
  return variable - axis_count;
}

/// `path` is for messages. Throws an InputError that shows the place and the cause.
[[nodiscard]] Stencil parse_stencil(std::string path, std::string_view text);

}  // namespace portune::stencil
