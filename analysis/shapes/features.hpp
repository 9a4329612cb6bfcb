// What the network sees of a shape, a candidate and a device. Nothing is particular to a problem.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "analysis/shapes/grid_formula.hpp"
#include "analysis/shapes/portfolio.hpp"

namespace portune::analysis::shapes {

struct ParameterFeature {
  std::size_t parameter = 0;
  /// If it is given, the feature says whether the parameter has this value. Otherwise it is the
  /// value itself, on a logarithmic scale.
  std::optional<Value> choice;
};

/// A row of features is those of the shape, then the fixed ones, and then the joint ones.
struct FeaturePlan {
  std::size_t sizes = 0;
  std::vector<ParameterFeature> parameters;
  GridFormula grid;
  /// The grid's axes, and further pairs of a size and a parameter whose remainder tells.
  std::vector<GridAxis> cuts;

  [[nodiscard]] std::size_t shape_width() const;
  [[nodiscard]] std::size_t fixed_width() const;
  [[nodiscard]] std::size_t joint_width() const;
  [[nodiscard]] std::size_t width() const { return shape_width() + fixed_width() + joint_width(); }
};

[[nodiscard]] FeaturePlan plan_features(const DataSet& data, GridFormula grid);

/// A candidate on a device, with all that does not depend on the shape worked out.
class Entrant {
 public:
  Entrant(const FeaturePlan& plan, const Candidate& candidate, const Target& target);

  [[nodiscard]] std::span<const float> fixed_features() const { return m_fixed; }
  /// `extents` is what `extents_of` gave.
  void write_joint_features(std::span<const double> extents, std::span<float> features) const;

 private:
  std::vector<float> m_fixed;
  /// For each of the plan's cuts.
  std::vector<double> m_tiles;
  std::size_t m_axes;
  double m_copies;
  double m_units;
  /// How many of its groups the whole device holds at once.
  double m_places;
};

[[nodiscard]] std::vector<float> shape_features(std::span<const std::int64_t> shape);
/// For each of the plan's cuts.
[[nodiscard]] std::vector<double> extents_of(const FeaturePlan& plan,
                                             std::span<const std::int64_t> shape);

}  // namespace portune::analysis::shapes
