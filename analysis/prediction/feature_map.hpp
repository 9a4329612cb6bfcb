// Turns a launch's time and counters into features, in which ratios between devices are simple.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "analysis/prediction/ratio_process.hpp"
#include "analysis/prediction/summaries.hpp"
#include "analysis/prediction/traits.hpp"

namespace portune::analysis {

/// A time is an overhead plus amounts over rates. In logarithms, an amount therefore has no effect
/// up to some point and a linear one after it, and the features are such bends. A ratio of two
/// times is also linear in the rates that the workload achieved, so those are features too.
class FeatureMap {
 public:
  /// More would take long, and the data cannot tell so many apart.
  static constexpr std::size_t most_counters = 128;

  /// Uses those of `counters` that vary among `examples`, of which there is at least one.
  FeatureMap(std::span<const Traits> examples, std::span<const std::string> counters);

  [[nodiscard]] const std::vector<CovarianceTerm>& terms() const { return m_terms; }
  /// A counter that is missing is taken to be as large as is usual at that time.
  [[nodiscard]] std::vector<double> features(const Traits& traits) const;
  /// A phrase for each quantity that lies far outside the examples' range, the farthest first.
  [[nodiscard]] std::vector<std::string> excesses(const Traits& traits) const;

 private:
  struct Input {
    std::string name;
    double least = 0;
    double most = 0;
    /// Where its second and third bends are.
    double middle = 0;
    double late = 0;
    /// Likewise for it over the time.
    double middle_rate = 0;
    /// Its early bend against the log time.
    Line usual;

    [[nodiscard]] double value_in(const Traits& traits) const;
  };

  /// Before centring and scaling, in blocks that are each scaled as one.
  [[nodiscard]] std::vector<std::vector<double>> blocks(const Traits& traits) const;
  void find_scales(std::span<const Traits> examples);
  void declare_terms();

  std::vector<Input> m_inputs;
  /// Ascending.
  std::vector<double> m_times_ms;
  std::vector<std::vector<double>> m_centres;
  std::vector<std::vector<double>> m_factors;
  std::vector<CovarianceTerm> m_terms;
};

}  // namespace portune::analysis
