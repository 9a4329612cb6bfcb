// From a time on one class of device to the times on all that were measured beside it.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/prediction/feature_map.hpp"
#include "analysis/prediction/forecast.hpp"
#include "analysis/prediction/hedging.hpp"
#include "analysis/prediction/ratio_curve.hpp"
#include "analysis/prediction/ratio_process.hpp"
#include "analysis/prediction/training_set.hpp"

namespace portune::analysis {

class DeviceTransfer {
 public:
  /// A fit takes time cubic in them, so it learns from no more, taken from all groups in turn.
  static constexpr std::size_t most_cases = 400;

  struct Result {
    /// For each of the training set's devices; nothing for one that shares no case with the source.
    std::vector<std::optional<Forecast>> times;
    /// Phrases on how the observation is far from the training data.
    std::vector<std::string> oddities;
  };

  /// Learns from those counters alone. Nothing if `source` shares no case with another device.
  [[nodiscard]] static std::optional<DeviceTransfer> fit(const TrainingSet& training,
                                                         std::size_t source,
                                                         std::span<const std::string> counters);

  [[nodiscard]] Result predict(const Observation& on_source) const;

 private:
  /// What is known of a target from the cases that have it.
  struct Record {
    RatioCurve curve;
    Interval range;
    /// The deviation of its log ratios.
    double spread = 0;
    std::size_t group_count = 0;
    std::size_t generated_group_count = 0;
    double median_error = 0;
    double largest_deviation = 0;
  };

  /// The cases, as the process learns from them.
  struct Lessons {
    std::vector<Traits> examples;
    std::vector<std::size_t> groups;
    /// A column for each device: the log ratio less its curve. The source's is all NaN.
    FeatureRows departures;
    std::vector<Record> records;
  };

  [[nodiscard]] static Lessons lessons_from(std::span<const Case* const> cases, std::size_t source);
  DeviceTransfer(std::size_t source, Lessons lessons, std::span<const std::string> counters);

  /// For each case, how much its errors say about a query with those features and predictions.
  [[nodiscard]] std::vector<double> likenesses(
      std::span<const double> features, std::span<const std::optional<Prediction>> predicted) const;
  /// The error on a case that was left out, less `bias`, and as much larger as the process is less
  /// sure of `predicted`. Nothing if the case lacks the target.
  [[nodiscard]] std::optional<double> error_at(std::size_t row, std::size_t target,
                                               const Prediction& predicted, double bias) const;
  /// Around the predicted log ratio, from the errors on cases that were left out.
  [[nodiscard]] Interval interval(std::size_t target, const Prediction& predicted,
                                  std::span<const double> likenesses) const;
  /// The deviation of what the errors on left-out cases cannot show.
  [[nodiscard]] double unseen_deviation(std::size_t target, const Observation& query) const;
  /// The predicted log ratios, with the errors of each of the most alike cases.
  [[nodiscard]] std::vector<Outcome> outcomes(std::span<const std::optional<Prediction>> predicted,
                                              std::span<const double> likenesses) const;
  [[nodiscard]] bool is_novel(std::span<const std::optional<Prediction>> predicted) const;

  std::size_t m_source;
  Lessons m_lessons;
  FeatureMap m_map;
  RatioProcess m_process;
};

}  // namespace portune::analysis
