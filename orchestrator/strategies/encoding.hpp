#pragma once

#include <span>
#include <vector>

#include "analysis/learners/feature_rows.hpp"
#include "orchestrator/strategies/lattice.hpp"

namespace portune::orchestrator {

/// Turns points into the features that learners see, each between 0 and 1.
class Encoding {
 public:
  /// `lattice` must outlive it.
  explicit Encoding(const Lattice& lattice);

  [[nodiscard]] std::size_t width() const { return m_features.size(); }
  [[nodiscard]] analysis::FeatureRows rows(std::span<const PointIndex> points) const;

 private:
  struct Feature {
    std::size_t axis = 0;
    /// For each of the axis's values.
    std::vector<double> levels;
  };

  const Lattice& m_lattice;
  std::vector<Feature> m_features;
};

}  // namespace portune::orchestrator
