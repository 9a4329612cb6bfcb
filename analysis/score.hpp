// A score is an objective's value, negated if that is maximised. So less is always better.
#pragma once

#include <optional>

namespace portune::analysis {

/// How many times better `score` is than `other`. Nothing unless both lie on one side of 0.
[[nodiscard]] inline std::optional<double> advantage(double score, double other) {
  if (score > 0 && other > 0) {
    return other / score;
  }
  return score < 0 && other < 0 ? std::optional(score / other) : std::nullopt;
}

/// 1 for a score that matches `best`, less for a worse one, and 0 if they have no ratio.
[[nodiscard]] inline double efficiency(double score, double best) {
  return score <= best ? 1 : advantage(score, best).value_or(0);
}

/// The score that is `factor` times worse.
[[nodiscard]] inline double worsened(double score, double factor) {
  return score < 0 ? score / factor : score * factor;
}

}  // namespace portune::analysis
