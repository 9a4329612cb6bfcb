// Which parameters matter to a measured column, and where: Starchart's regression tree.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/explanation_features.hpp"
#include "core/results/run.hpp"

namespace portune::analysis {

struct ExplanationSettings {
  /// A time, a counter or a metric.
  std::string column = "time_ms";
  /// The most conditions that describe a subspace.
  std::size_t depth = 3;
};

/// A node of the tree.
struct Subspace {
  /// From the root, which has none, down to it.
  std::vector<Criterion> path;
  std::size_t count = 0;
  /// What the tree predicts: the mean, or on a logarithmic scale the geometric mean.
  double typical = 0;
  double least = 0;
  double greatest = 0;
  /// Its two parts, as positions in Explanation::subspaces; none for a leaf.
  std::vector<std::size_t> parts;
  /// The share of the whole variance that dividing it explains.
  double share = 0;
};

struct Influence {
  std::string parameter;
  /// Of the variance, by all its splits in the tree of full depth.
  double share = 0;
};

/// How a tree does on results that it was not grown from.
struct HeldOutError {
  /// Relative on a logarithmic scale, and otherwise in the column's unit.
  double median = 0;
  /// The share of the variance. Below 0, the tree does worse than the mean would.
  double explained = 0;
};

struct Explanation {
  ProblemId problem = 0;
  ClassId device_class = 0;
  std::string column;
  /// Whether the latest session sought the most of it.
  bool is_maximised = false;
  /// Configurations that are left out for want of a value in the column, such as failures.
  std::size_t left_out = 0;
  /// Whether it works on logarithms, so that only ratios count. It does if all values are positive.
  bool logarithmic = false;

  /// The root first, and each followed by all that lie within it. None if no result has a value.
  std::vector<Subspace> subspaces;
  /// The subspaces that are divided, the most telling first.
  std::vector<std::size_t> splits;
  /// The leaf with the lowest typical value, or the highest if the column is maximised.
  std::size_t best = 0;
  /// Each parameter that varies, the most telling first.
  std::vector<Influence> influences;
  /// Of the tree as it is given here, and at full depth. Neither exists unless values differ.
  std::optional<HeldOutError> error;
  std::optional<HeldOutError> full_depth_error;
};

/// Explains the results that count. Throws InputError if the run has no such column.
[[nodiscard]] Explanation explain(const Run& run, ProblemId problem, ClassId device_class,
                                  const ExplanationSettings& settings = {});

}  // namespace portune::analysis
