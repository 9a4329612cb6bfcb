#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/two_stage/estimator.hpp"

namespace portune::analysis::two_stage {

/// Either part of the method can be left out, to see what it is worth.
struct Method {
  bool selects_features = true;
  bool has_first_stage = true;
};

/// The first stage predicts occupancy and eligible warps from static features. The second predicts
/// the time from those predictions and the same features.
struct Stages {
  std::vector<Feature> kept;
  std::vector<Feature> dropped;
  /// Nothing for a target that the examples lacked.
  std::array<std::optional<Estimator>, time_target> first;
  Estimator second;

  /// All examples have a time, and there is one at least. Of very many it takes a sample.
  [[nodiscard]] static Stages fit(const Examples& examples, Knowledge knowledge,
                                  const Method& method = {});

  [[nodiscard]] bool can_predict(const Example& example) const;
  /// It must be able to.
  [[nodiscard]] std::vector<Outcome> predict(const Examples& examples) const;
};

}  // namespace portune::analysis::two_stage
