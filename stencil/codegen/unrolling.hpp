// Which loops may be unrolled, and how far.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "stencil/analysis/analysis.hpp"
#include "stencil/codegen/names.hpp"

namespace portune::stencil::codegen {

struct UnrollChoice {
  std::string parameter;
  /// Divisors of the trips, rising from 1.
  std::vector<std::int64_t> factors;
  /// The loops with a choice that lie directly within it, by Loop::id.
  std::vector<std::size_t> inner;
  bool has_pixels = false;
};

struct Unrolling {
  /// By Loop::id.
  std::map<std::size_t, UnrollChoice> loops;
  /// The nodes of the stencil's tree, with calls inlined and loops unrolled as far as they go.
  std::int64_t size = 0;
  /// Whether no loop is then left around a pixel, so that offsets can be constants.
  bool frees_all_pixels = true;
};

[[nodiscard]] Unrolling plan_unrolling(const Stencil& stencil, const Analysis& analysis,
                                       Names& names);

}  // namespace portune::stencil::codegen
