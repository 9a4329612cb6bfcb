#include "analysis/learners/binned_rows.hpp"

#include <algorithm>

namespace portune::analysis {
namespace {

/// Shares the distinct values equally among the bins.
std::vector<BinnedRows::Bin> bins_of(std::vector<double> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const std::size_t count = std::min(values.size(), BinnedRows::max_bins);
  std::vector<BinnedRows::Bin> bins(count);
  for (std::size_t bin = 0; bin < count; ++bin) {
    bins[bin] = {.low = values[bin * values.size() / count],
                 .high = values[(bin + 1) * values.size() / count - 1]};
  }
  return bins;
}

}  // namespace

BinnedRows::BinnedRows(const FeatureRows& rows) : m_features(rows.width()) {
  for (std::size_t column = 0; column < rows.width(); ++column) {
    Feature& feature = m_features[column];
    for (std::size_t row = 0; row < rows.size(); ++row) {
      feature.value_of_row.push_back(rows[row][column]);
    }
    feature.bins = bins_of(feature.value_of_row);
    for (const double value : feature.value_of_row) {
      const auto bin = std::ranges::lower_bound(feature.bins, value, {}, &Bin::high);
      feature.bin_of_row.push_back(static_cast<std::uint8_t>(bin - feature.bins.begin()));
    }
  }
}

}  // namespace portune::analysis
