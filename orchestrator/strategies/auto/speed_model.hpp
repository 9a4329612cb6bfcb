#pragma once

#include <span>
#include <vector>

#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/auto/beliefs.hpp"
#include "orchestrator/strategies/auto/panel.hpp"

namespace portune::orchestrator {

/// Predicts how a point will rank, from its parameters and from what the panel thinks of it.
/// Failures rank last, which is how it learns the regions that fail.
class SpeedModel {
 public:
  /// Both must outlive it, and the panel must keep its members.
  SpeedModel(const Encoding& encoding, Panel& panel, Stance stance);

  /// Fits the results, and returns some hundreds of untaken points by their expected improvement,
  /// best first. Points near those in flight lose their appeal. The work is bounded, however large
  /// the search grows.
  [[nodiscard]] std::vector<PointIndex> promising_points(const Trials& trials, Dice& dice);

 private:
  [[nodiscard]] analysis::FeatureRows rows(std::span<const PointIndex> points);

  const Encoding& m_encoding;
  Panel& m_panel;
  analysis::GaussianProcess m_process;
  bool m_is_fresh = true;
  /// The best points of the last call, which the next one scores again.
  std::vector<PointIndex> m_runners_up;
};

}  // namespace portune::orchestrator
