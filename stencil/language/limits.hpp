// What a stencil may not exceed. Each keeps time, memory or the stack of every later pass bounded.
#pragma once

#include <cstddef>
#include <cstdint>

namespace portune::stencil::limits {

constexpr std::size_t file_bytes = std::size_t{1} << 20U;
/// Of a name or a number.
constexpr std::size_t token_bytes = 256;
/// All that macros produce, counting each round of replacement.
constexpr std::size_t expanded_tokens = 1'000'000;
/// Brackets, statements or macro calls inside each other.
constexpr int nesting = 200;
/// Helpers that call each other.
constexpr int calls = 64;
/// Operators, statements and calls on top of each other: a sum of n terms is n deep.
constexpr int depth = 1000;
/// Operations, variables and elements of tables, with each call replaced by its helper.
constexpr std::size_t size = 250'000;
constexpr std::size_t array_dimensions = 8;
/// Of a local array or a table.
constexpr std::int64_t array_elements = 65'536;
/// Of the grid along one axis, or of an argument array.
constexpr std::int64_t extent = std::int64_t{1} << 30U;
constexpr std::size_t arguments = 100;
constexpr std::size_t warnings = 20;

}  // namespace portune::stencil::limits
