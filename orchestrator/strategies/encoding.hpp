#pragma once

#include <span>
#include <vector>

#include "analysis/learners/feature_rows.hpp"
#include "orchestrator/strategies/lattice.hpp"

namespace portune::orchestrator {

/// Turns points into the features that learners see, each between 0 and 1.
class Encoding {
 public:
  struct Feature {
    enum class Kind : std::uint8_t {
      /// Where the value stands among those of its axis.
      position,
      power_of_two,
      /// Whether it is one particular text.
      text,
    };

    std::size_t axis = 0;
    Kind kind = Kind::position;
    /// For each of the axis's values.
    std::vector<double> levels;
  };

  /// `lattice` must outlive it.
  explicit Encoding(const Lattice& lattice);

  [[nodiscard]] const Lattice& lattice() const { return m_lattice; }
  [[nodiscard]] std::span<const Feature> features() const { return m_features; }
  [[nodiscard]] std::size_t width() const { return m_features.size(); }
  [[nodiscard]] analysis::FeatureRows rows(std::span<const PointIndex> points) const;

 private:
  const Lattice& m_lattice;
  std::vector<Feature> m_features;
};

}  // namespace portune::orchestrator
