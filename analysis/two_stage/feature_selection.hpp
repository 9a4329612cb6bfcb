#pragma once

#include <vector>

#include "analysis/two_stage/features.hpp"

namespace portune::analysis::two_stage {

/// Drops the least useful features, a few at a time, until half are left, and returns the smallest
/// set on the way that predicts every target as well as all features do. It judges by folds of
/// `examples`, and sees nothing else.
[[nodiscard]] std::vector<Feature> select_features(const Examples& examples,
                                                   std::vector<Feature> features);

}  // namespace portune::analysis::two_stage
