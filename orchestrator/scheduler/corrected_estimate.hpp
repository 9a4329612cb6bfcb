#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analysis/learners/gaussian_process.hpp"
#include "orchestrator/strategies/encoding.hpp"

namespace portune::orchestrator {

/// What a model says of a positive quantity, corrected by how wrong it has been so far. The error
/// is taken to vary with a configuration's parameters and with its time.
class CorrectedEstimate {
 public:
  struct Subject {
    PointIndex point = 0;
    double time_ms = 0;
    /// It need only be proportional to the truth.
    double modelled = 1;
    /// Whether the model had counts to go by, with which it errs differently.
    bool counted = false;
  };
  struct Estimate {
    /// The truth is seldom below it, or above `high`.
    double low = 0;
    double likely = 0;
    double high = 0;
  };

  /// `encoding` must outlive it.
  explicit CorrectedEstimate(const Encoding& encoding) : m_encoding(encoding) {}

  /// Replaces what it has learnt of that point.
  void learn(const Subject& subject, double measured);
  /// They depend on what it has learnt, and not on the order, so a resumed run decides alike.
  [[nodiscard]] std::vector<Estimate> estimate(std::span<const Subject> subjects);

 private:
  struct Example {
    Subject subject;
    /// The logarithm of the truth over the model's word.
    double error = 0;
  };

  void fit();
  [[nodiscard]] analysis::FeatureRows features_of(std::span<const Subject> subjects) const;

  const Encoding& m_encoding;
  std::map<PointIndex, Example> m_examples;
  /// Absent until it is needed after a change.
  std::optional<analysis::GaussianProcess> m_errors;
  /// How far off it is for each example, when it goes by the others.
  double m_scatter = 0;
};

}  // namespace portune::orchestrator
