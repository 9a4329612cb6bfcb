#pragma once

#include <span>
#include <vector>

#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/auto/panel.hpp"
#include "orchestrator/strategies/training_set.hpp"

namespace portune::orchestrator {

/// Predicts how a point will rank, from its parameters and from what the panel thinks of it.
/// Failures rank last, which is how it learns the regions that fail.
class SpeedModel {
 public:
  /// Both must outlive it, and the panel must keep its members.
  SpeedModel(const Encoding& encoding, Panel& panel);

  /// Points near those that are `awaited` lose their appeal, so that proposals in flight differ.
  void fit(const TrainingSet& known, std::span<const PointIndex> awaited);
  /// The expected improvement on the best result, negated, as a Scorer gives it.
  [[nodiscard]] std::vector<double> score(std::span<const PointIndex> points);

 private:
  [[nodiscard]] analysis::FeatureRows rows(std::span<const PointIndex> points);

  const Encoding& m_encoding;
  Panel& m_panel;
  analysis::GaussianProcess m_process;
  bool m_is_fresh = true;
  double m_best = 0;
};

}  // namespace portune::orchestrator
