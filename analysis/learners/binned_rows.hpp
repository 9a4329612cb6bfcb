#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/learners/feature_rows.hpp"

namespace portune::analysis {

/// Rows as trees are grown from them: sorted once into bins, so that no node has to sort.
class BinnedRows {
 public:
  /// A feature with no more distinct values than this has a bin for each, and is split exactly.
  static constexpr std::size_t max_bins = 256;

  /// The least and the greatest value in it.
  struct Bin {
    double low = 0;
    double high = 0;
  };

  struct Feature {
    /// Ascending.
    std::vector<Bin> bins;
    std::vector<double> value_of_row;
    std::vector<std::uint8_t> bin_of_row;
  };

  explicit BinnedRows(const FeatureRows& rows);

  [[nodiscard]] std::span<const Feature> features() const { return m_features; }

 private:
  std::vector<Feature> m_features;
};

}  // namespace portune::analysis
