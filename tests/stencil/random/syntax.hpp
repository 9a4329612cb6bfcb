// Pieces of a stencil that know both their text and their meaning, so that no parser lies between.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/stencil/random/scalar.hpp"

namespace portune::testing::model {

using Point = std::array<std::int64_t, 3>;
using Cells = std::vector<Scalar>;

/// A scalar, an array or an image.
struct Name {
  std::string text;
  ElementType type = ElementType::int32;
  /// Its position in Machine::memory.
  std::size_t address = 0;
  /// Of an array.
  std::int64_t length = 1;
  /// Of an image.
  bool clamped = false;
};

struct Machine {
  Point extent{};
  Point pixel{};
  std::vector<Cells> memory;
  Scalar returned;
  /// Whether anything was computed in which right devices may differ.
  bool rounded = false;
  /// Is told of each read of an image, and how far from the pixel it is.
  std::function<void(const Name& image, const Point& offsets)> observe;

  [[nodiscard]] std::size_t index_of(const Point& point) const {
    return static_cast<std::size_t>((point[2] * extent[1] + point[1]) * extent[0] + point[0]);
  }
};

struct Term {
  /// With no more parentheses than C needs.
  std::string text;
  /// Higher binds tighter.
  int precedence = 0;
  ElementType type = ElementType::int32;
  std::function<Scalar(Machine&)> value;
};

/// What can be assigned to.
struct Target {
  Term term;
  std::function<Scalar&(Machine&)> cell;
};

enum class Flow : std::uint8_t { onward, broken, continued, returned };

struct Code {
  /// Whole lines.
  std::string text;
  std::function<Flow(Machine&)> run = [](Machine&) { return Flow::onward; };
};

[[nodiscard]] Term integer(std::int64_t value);
/// `type` is one that a suffix can give.
[[nodiscard]] Term literal(ElementType type, double value);
[[nodiscard]] Term coordinate(std::size_t axis);
[[nodiscard]] Target variable(const Name& name);
[[nodiscard]] Target element(const Name& array, const Term& index);
[[nodiscard]] Target own_pixel(const Name& image, std::size_t dimensions);
[[nodiscard]] Term pixel(const Name& image, const std::vector<Term>& indices);
[[nodiscard]] Term cast(ElementType type, const Term& operand);
[[nodiscard]] Term unary(char op, const Term& operand);
[[nodiscard]] Term binary(const Term& left, const std::string& op, const Term& right);
[[nodiscard]] Term choice(const Term& condition, const Term& first, const Term& second);
/// The operands have one promoted type.
[[nodiscard]] Term builtin(const std::string& name, const std::vector<Term>& operands);

struct Helper {
  std::string name;
  ElementType result = ElementType::int32;
  /// Passed to it under its own name.
  Name image;
  std::vector<Name> parameters;
  Code body;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Term call(const std::vector<Term>& operands) const;
};

[[nodiscard]] Code operator+(const Code& first, const Code& second);
[[nodiscard]] Code declaration(const Name& name, const std::vector<Term>& values, bool is_array);
/// `op` is empty, or the operator of a compound assignment.
[[nodiscard]] Code assignment(const Target& target, const std::string& op, const Term& value);
[[nodiscard]] Code branch(const Term& condition, const Code& then, const Code& otherwise = {});
/// `start` and `step` are single statements.
[[nodiscard]] Code for_loop(const Code& start, const Term& condition, const Code& step,
                            const Code& body);
[[nodiscard]] Code while_loop(const Term& condition, const Code& body, bool tests_first);
/// The labels count from 0, and the last case is the default.
[[nodiscard]] Code selection(const Term& value, const std::vector<Code>& cases);
[[nodiscard]] Code jump(Flow flow);
[[nodiscard]] Code return_of(const Term& value);

/// The code between braces.
[[nodiscard]] std::string braced(const Code& code);

}  // namespace portune::testing::model
