#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/learners/boosted_trees.hpp"
#include "analysis/two_stage/features.hpp"

namespace portune::analysis::two_stage {

/// Which configurations do not work. Times are learnt from those that do, so without this a block
/// that is too large to launch could pass for the fastest.
struct FailureModel {
  /// The keys of configurations that were ever wrong, or have never been valid.
  std::set<std::string> barred;
  std::vector<Feature> features;
  /// The chance of failing.
  BoostedTrees::Sum risk;

  [[nodiscard]] static FailureModel fit(const Examples& valid, const Examples& failed,
                                        const Layout& layout);

  [[nodiscard]] bool bars(const Case& one, const Layout& layout) const;
  /// For each example, whether it is more like those that failed than those that did not.
  [[nodiscard]] std::vector<bool> suspects(const Examples& examples) const;
};

}  // namespace portune::analysis::two_stage
