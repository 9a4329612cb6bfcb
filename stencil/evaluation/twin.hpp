// How far rounding carries over many steps.
//
// Radii cannot say: they forget that the errors of neighbours cancel, and so grow exponentially
// even where the true error does not. Instead a copy of the images is pushed by each step's margins
// and taken through the later steps, and its distance from the reference is measured.
#pragma once

#include <cstdint>
#include <vector>

#include "stencil/evaluation/evaluation.hpp"

namespace portune::stencil::host {

class Twin {
 public:
  /// Copies the images that have margins, and shares the rest.
  Twin(const Stencil& stencil, Evaluation original, const std::vector<Margins>& margins);
  Twin(const Twin&) = delete;
  Twin& operator=(const Twin&) = delete;

  /// Moves each written pixel by about its margin.
  void disturb(const std::vector<Margins>& margins);
  /// Swaps the images, and takes a step.
  void advance();
  /// Adds to all of an image's margins what the earlier steps may have left in it.
  void widen(const Evaluation& original, std::vector<Margins>& margins) const;

 private:
  const Stencil& m_stencil;
  Evaluation m_evaluation;
  std::vector<std::vector<std::byte>> m_copies;
  std::uint64_t m_disturbances = 0;
};

}  // namespace portune::stencil::host
