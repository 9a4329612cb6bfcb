#pragma once

#include <vector>

#include "analysis/learners/feature_rows.hpp"

namespace portune::analysis {

struct Prediction {
  double mean = 0;
  /// The standard deviation that the model expects of its error.
  double deviation = 0;
};

/// A fitted model. Each kind is fitted by its constructor, from rows and a target for each.
class Regressor {
 public:
  virtual ~Regressor() = default;

  /// One for each row. The rows are as wide as those that it was fitted to.
  [[nodiscard]] virtual std::vector<Prediction> predict(const FeatureRows& rows) const = 0;

 protected:
  Regressor() = default;
  Regressor(const Regressor&) = default;
  Regressor(Regressor&&) = default;
  Regressor& operator=(const Regressor&) = default;
  Regressor& operator=(Regressor&&) = default;
};

}  // namespace portune::analysis
