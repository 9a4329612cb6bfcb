// A random stencil with its data, and what it must compute. None of stencil/ has a part in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/stencil/random/syntax.hpp"

namespace portune::testing::model {

struct Parameter {
  /// A radius is a small int that bounds loops.
  enum class Kind : std::uint8_t { input, output, array, scalar, radius };

  Kind kind = Kind::input;
  Name name;

  [[nodiscard]] bool is_image() const { return kind == Kind::input || kind == Kind::output; }
  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar || kind == Kind::radius; }
};

struct RandomStencil {
  std::string text;
  std::size_t dimensions = 2;
  /// As in the signature, and at addresses from 0. The first is an input, and the second an output.
  std::vector<Parameter> parameters;
  /// With more than one, those two are swapped in between.
  std::int64_t steps = 1;
  Machine start;
  Code body;

  /// `machine` is `start`, perhaps with an observer.
  [[nodiscard]] Machine finish(Machine machine) const;
  /// The text, the grid, and the scalars and arrays.
  [[nodiscard]] std::string description() const;
};

[[nodiscard]] RandomStencil random_stencil(std::uint64_t seed, std::int64_t most_pixels);

/// As "1,2,3".
[[nodiscard]] std::string text_of(const Cells& cells);
[[nodiscard]] std::string bytes_of(const Cells& cells);
[[nodiscard]] Cells cells_of(ElementType type, const std::string& bytes);

}  // namespace portune::testing::model
