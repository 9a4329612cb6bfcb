#include "analysis/prediction/validation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "analysis/prediction/forecaster.hpp"
#include "analysis/prediction/hedging.hpp"
#include "analysis/prediction/summaries.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

/// With more groups than this, several are left out at a time.
constexpr std::size_t most_folds = 12;
/// The devices that a fold is predicted from, times all devices, times the square of the cases.
constexpr double fold_budget = 3e5;

class ErrorTally {
 public:
  /// Both have an entry for each device, and the source's is first.
  void add(std::span<const double> predicted_ms, std::span<const double> measured_ms) {
    for (std::size_t i = 0; i < measured_ms.size(); ++i) {
      if (i > 0) {
        m_time_errors.push_back(std::abs(std::log(predicted_ms[i] / measured_ms[i])));
      }
      for (std::size_t j = 0; j < i; ++j) {
        m_split_losses.push_back(
            std::log(split_slowdown(std::log(predicted_ms[i] / predicted_ms[j]),
                                    std::log(measured_ms[i] / measured_ms[j]))));
      }
    }
  }

  [[nodiscard]] Accuracy accuracy() const {
    return {.time_geometric_mean = std::exp(moments_of(m_time_errors).mean),
            .time_median = std::exp(median(m_time_errors)),
            .split_geometric_mean = std::exp(moments_of(m_split_losses).mean),
            .split_median = std::exp(median(m_split_losses))};
  }

 private:
  std::vector<double> m_time_errors;
  std::vector<double> m_split_losses;
};

class Examiner {
 public:
  explicit Examiner(const TrainingSet& whole) : m_whole(whole) {}

  /// Returns whether any of `left_out` could be predicted from that device.
  bool examine(const TrainingSet& rest, std::span<const Case* const> left_out, std::size_t source) {
    std::vector<const Case*> cases;
    std::vector<Query> queries;
    for (const Case* entry : left_out) {
      if (entry->on[source] != nullptr && entry->is_shared()) {
        cases.push_back(entry);
        queries.push_back({.measured = {*entry->on[source]}});
      }
    }
    if (queries.empty() || !place_in(rest, source)) {
      return false;
    }
    std::vector<std::optional<double>> typical(m_whole.devices().size());
    for (std::size_t device = 0; device < typical.size(); ++device) {
      if (const std::optional<std::size_t> place = place_in(rest, device)) {
        typical[device] = std::exp(rest.typical_log_ratio(*place_in(rest, source), *place));
      }
    }
    const std::vector<Forecasts> answers = forecast_all(rest, queries, m_whole.devices());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      score(*cases[i], source, answers[i], typical);
    }
    return true;
  }

  [[nodiscard]] std::optional<Validation> result(std::size_t folds, std::size_t sources) const {
    if (m_predictions == 0) {
      return std::nullopt;
    }
    return Validation{
        .folds = folds,
        .sources = sources,
        .predictions = m_predictions,
        .model = m_model.accuracy(),
        .medians = m_medians.accuracy(),
        .typical_speed = m_typical.accuracy(),
        .equal_split = m_equal.accuracy(),
        .coverage = static_cast<double>(m_covered) / static_cast<double>(m_predictions)};
  }

 private:
  [[nodiscard]] std::optional<std::size_t> place_in(const TrainingSet& rest,
                                                    std::size_t device) const {
    return rest.find_measured(m_whole.devices()[device].device_class);
  }

  void score(const Case& entry, std::size_t source, const Forecasts& answer,
             std::span<const std::optional<double>> typical_ratios) {
    const double source_ms = entry.on[source]->time_ms;
    std::vector<double> measured = {source_ms};
    std::vector<double> model = measured;
    std::vector<double> medians = measured;
    std::vector<double> typical = measured;
    for (std::size_t device = 0; device < entry.on.size(); ++device) {
      if (device != source && entry.on[device] != nullptr && typical_ratios[device]) {
        const Forecast& forecast = answer.times[device].value();
        measured.push_back(entry.on[device]->time_ms);
        model.push_back(forecast.time_ms);
        medians.push_back(forecast.median_ms);
        typical.push_back(source_ms * *typical_ratios[device]);
        ++m_predictions;
        m_covered +=
            forecast.low_ms <= measured.back() && measured.back() <= forecast.high_ms ? 1U : 0U;
      }
    }
    m_model.add(model, measured);
    m_medians.add(medians, measured);
    m_typical.add(typical, measured);
    m_equal.add(std::vector(measured.size(), source_ms), measured);
  }

  const TrainingSet& m_whole;
  ErrorTally m_model;
  ErrorTally m_medians;
  ErrorTally m_typical;
  ErrorTally m_equal;
  std::size_t m_predictions = 0;
  std::size_t m_covered = 0;
};

}  // namespace

std::optional<Validation> validate(const TrainingSet& training, std::optional<std::size_t> source) {
  const std::size_t folds = std::min(training.group_count(), most_folds);
  const std::size_t devices = training.devices().size();
  const double cost = static_cast<double>(devices) * std::pow(training.cases().size(), 2);
  const auto wanted = source ? 1
                             : static_cast<std::size_t>(std::clamp(fold_budget / cost, 1.0,
                                                                   static_cast<double>(devices)));
  Examiner examiner(training);
  std::size_t most_done = 0;
  std::size_t turn = 0;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<Observation> kept;
    std::vector<const Case*> left_out;
    for (const Case& entry : training.cases()) {
      if (entry.group % folds == fold) {
        left_out.push_back(&entry);
        continue;
      }
      for (const Observation* observation : entry.on) {
        if (observation != nullptr) {
          kept.push_back(*observation);
        }
      }
    }
    const TrainingSet rest(std::move(kept), training.devices());
    std::size_t done = 0;
    for (std::size_t tried = 0; tried < devices && done < wanted; ++tried) {
      done += examiner.examine(rest, left_out, source.value_or(turn++ % devices)) ? 1U : 0U;
    }
    most_done = std::max(most_done, done);
  }
  return examiner.result(folds, most_done);
}

}  // namespace portune::analysis
