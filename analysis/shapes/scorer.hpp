// Runs the network on a device's contenders. What does not depend on the shape is done beforehand.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "analysis/shapes/state.hpp"

namespace portune::analysis::shapes {

class Scorer {
 public:
  /// `state` must outlive it.
  Scorer(const ModelState& state, std::span<const Candidate> contenders, const Target& target);
  Scorer(const Scorer&) = delete;
  Scorer& operator=(const Scorer&) = delete;
  ~Scorer();

  /// One for each contender. The higher, the better it is expected to do.
  [[nodiscard]] std::vector<float> scores(std::span<const std::int64_t> shape) const;

 private:
  struct Weights;

  const ModelState& m_state;
  std::vector<Entrant> m_entrants;
  std::unique_ptr<const Weights> m_weights;
};

}  // namespace portune::analysis::shapes
