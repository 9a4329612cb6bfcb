#include "analysis/prediction/forecaster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/prediction/by_attributes.hpp"
#include "analysis/prediction/device_transfer.hpp"
#include "analysis/prediction/size_scaling.hpp"
#include "analysis/prediction/traits.hpp"
#include "core/error.hpp"

namespace portune::analysis {
namespace {

/// Of the log ratio between two classes that ran no workload in common.
constexpr double stranger_deviation = 1;
/// A size is far from the measured ones if its work is this many times more or less.
constexpr double far_growth = 100;
constexpr std::size_t most_oddities = 3;

/// What a query says of one class at the wanted size.
struct Evidence {
  Resized own;
  std::span<const Counter> attributes;
  /// The trained class that it speaks for, if any: itself, or else the likeliest by attributes.
  std::optional<std::size_t> source;
  Observation on_source;
  Forecast source_forecast;
};

void keep_narrower(std::optional<Forecast>& kept, const Forecast& rival) {
  if (!kept || rival.deviation() < kept->deviation()) {
    kept = rival;
  }
}

/// Answers one batch of queries.
class Forecaster {
 public:
  Forecaster(const TrainingSet& training, std::span<const DeviceProfile> targets)
      : m_training(training), m_targets(targets), m_labels(training.labels()) {
    for (const DeviceProfile& target : targets) {
      m_places.push_back(m_training.find_measured(target.device_class));
    }
  }

  [[nodiscard]] std::vector<Forecasts> answer(std::span<const Query> queries) {
    std::vector<std::vector<Evidence>> evidence(queries.size());
    std::ranges::transform(queries, evidence.begin(),
                           [&](const Query& query) { return evidence_in(query); });
    fit_transfers(evidence);
    std::vector<Forecasts> answers(queries.size());
    std::ranges::transform(evidence, answers.begin(),
                           [&](const auto& known) { return forecasts_from(known); });
    return answers;
  }

 private:
  [[nodiscard]] std::span<const Counter> attributes_of(const DeviceClass& device) const {
    for (const DeviceProfile& target : m_targets) {
      if (target.device_class == device && !target.attributes.empty()) {
        return target.attributes;
      }
    }
    const std::optional<std::size_t> place = m_training.find(device);
    return place ? m_training.devices()[*place].attributes : std::span<const Counter>();
  }

  [[nodiscard]] std::vector<Evidence> evidence_in(const Query& query) const;
  [[nodiscard]] Evidence evidence_on(std::span<const Observation> on_class,
                                     const Extent& extent) const;
  void fit_transfers(std::span<const std::vector<Evidence>> evidence);
  /// Fills in or improves `trained`, which has an entry for each of the training set's devices.
  void carry(const Evidence& evidence, std::span<std::optional<Forecast>> trained,
             std::vector<std::string>& warnings) const;
  /// Nothing if the target was neither trained on nor measured.
  [[nodiscard]] std::optional<Forecast> known_forecast(
      std::size_t target, std::span<const Evidence> evidence,
      std::span<const std::optional<Forecast>> trained) const;
  [[nodiscard]] Forecasts forecasts_from(std::span<const Evidence> evidence) const;

  const TrainingSet& m_training;
  std::span<const DeviceProfile> m_targets;
  std::span<const std::string> m_labels;
  /// Of each target among the trained classes.
  std::vector<std::optional<std::size_t>> m_places;
  std::map<std::size_t, std::optional<DeviceTransfer>> m_transfers;
};

std::vector<Evidence> Forecaster::evidence_in(const Query& query) const {
  if (query.measured.empty()) {
    throw InputError("a prediction needs a measured time");
  }
  std::vector<std::vector<Observation>> by_class;
  for (const Observation& observation : query.measured) {
    require_time(observation);
    auto group = std::ranges::find(by_class, observation.device,
                                   [](const auto& those) { return those.front().device; });
    (group == by_class.end() ? by_class.emplace_back() : *group).push_back(observation);
  }
  std::vector<Evidence> evidence(by_class.size());
  std::ranges::transform(by_class, evidence.begin(), [&](const auto& on_class) {
    return evidence_on(on_class, query.extent.value_or(query.measured.back().extent));
  });
  if (std::ranges::none_of(evidence, [](const Evidence& one) {
        return one.source || tells_speed(one.attributes);
      })) {
    const Observation& first = query.measured.front();
    throw InputError(fmt::format(
        "{} was measured on '{}', which the model cannot relate to its devices{}\nMeasure it on "
        "one of these, or give probes of it and of them:\n  {}",
        first.workload, first.device.model, suggestion(first.device.model, m_labels),
        fmt::join(m_labels, "\n  ")));
  }
  return evidence;
}

Evidence Forecaster::evidence_on(std::span<const Observation> on_class,
                                 const Extent& extent) const {
  const DeviceClass& device = on_class.front().device;
  Evidence evidence{.attributes = attributes_of(device),
                    .source = m_training.find_measured(device)};
  evidence.own =
      resized(on_class, extent,
              evidence.source ? m_training.pace(*evidence.source) : Pace(evidence.attributes, {}));
  evidence.on_source = evidence.own.observation;
  evidence.source_forecast = evidence.own.forecast;
  if (evidence.source || !tells_speed(evidence.attributes)) {
    return evidence;
  }
  const Anchor anchor{evidence.attributes, evidence.own.forecast};
  std::optional<Forecast> best;
  for (std::size_t place = 0; place < m_labels.size(); ++place) {
    const auto there = by_attributes(m_training.devices()[place].attributes, {&anchor, 1},
                                     evidence.own.observation);
    if (there && m_training.is_measured(place) &&
        (!best || there->deviation() < best->deviation())) {
      best = there;
      evidence.source = place;
    }
  }
  if (best) {
    evidence.source_forecast = *best;
    evidence.on_source.time_ms = best->time_ms;
  }
  return evidence;
}

void Forecaster::fit_transfers(std::span<const std::vector<Evidence>> evidence) {
  std::map<std::size_t, std::size_t> askers;
  std::map<std::size_t, std::map<std::string, std::size_t>> holders;
  for (const std::vector<Evidence>& of_query : evidence) {
    for (const Evidence& one : of_query) {
      if (one.source) {
        ++askers[*one.source];
        for (const auto& [name, value] : traits_of(one.on_source).counters) {
          ++holders[*one.source][name];
        }
      }
    }
  }
  for (const auto& [source, count] : askers) {
    std::vector<std::string> counters;
    for (const auto& [name, holder_count] : holders[source]) {
      if (2 * holder_count >= count) {
        counters.push_back(name);
      }
    }
    m_transfers.emplace(source, DeviceTransfer::fit(m_training, source, counters));
  }
}

void Forecaster::carry(const Evidence& evidence, std::span<std::optional<Forecast>> trained,
                       std::vector<std::string>& warnings) const {
  const std::size_t source = evidence.source.value();
  const std::optional<DeviceTransfer>& transfer = m_transfers.at(source);
  DeviceTransfer::Result result =
      transfer ? transfer->predict(evidence.on_source) : DeviceTransfer::Result{};
  result.times.resize(trained.size());
  if (!result.oddities.empty()) {
    result.oddities.resize(std::min(result.oddities.size(), most_oddities));
    warnings.push_back(fmt::format("far from the training data on {}: {}", m_labels[source],
                                   fmt::join(result.oddities, "; ")));
  }
  keep_narrower(trained[source], evidence.source_forecast);
  for (std::size_t target = 0; target < trained.size(); ++target) {
    if (target == source || !m_training.is_measured(target)) {
      continue;
    }
    if (!result.times[target]) {
      warnings.push_back(fmt::format("no workload was trained on both {} and {}", m_labels[source],
                                     m_labels[target]));
      result.times[target] = Forecast::around(
          evidence.on_source.time_ms * std::exp(m_training.typical_log_ratio(source, target)),
          stranger_deviation, Forecast::Basis::trained);
    }
    Forecast& forecast = *result.times[target];
    if (evidence.source_forecast.basis != Forecast::Basis::measured) {
      forecast.widen(evidence.source_forecast.deviation());
    }
    forecast.overhead_ms = std::min(
        forecast.time_ms, launches_of(evidence.on_source) * m_training.pace(target).launch_ms());
    keep_narrower(trained[target], forecast);
  }
}

std::optional<Forecast> Forecaster::known_forecast(
    std::size_t target, std::span<const Evidence> evidence,
    std::span<const std::optional<Forecast>> trained) const {
  const std::optional<std::size_t> place = m_places[target];
  std::optional<Forecast> forecast = place ? trained[*place] : std::nullopt;
  for (const Evidence& one : evidence) {
    const DeviceClass& device = one.own.observation.device;
    const bool is_there = device == m_targets[target].device_class ||
                          (place && place == m_training.find_measured(device));
    if (is_there && (!forecast || one.own.forecast.basis == Forecast::Basis::measured)) {
      forecast = one.own.forecast;
    }
  }
  return forecast;
}

Forecasts Forecaster::forecasts_from(std::span<const Evidence> evidence) const {
  Forecasts forecasts;
  std::vector<std::optional<Forecast>> trained(m_labels.size());
  std::vector<Anchor> anchors;
  for (const Evidence& one : evidence) {
    if (std::max(one.own.growth, 1 / one.own.growth) > far_growth) {
      forecasts.warnings.push_back(
          fmt::format("far from the measured sizes: it is {:.3g} times the work of the nearest",
                      one.own.growth));
    }
    if (one.source) {
      carry(one, trained, forecasts.warnings);
    }
    if (!m_training.find_measured(one.own.observation.device)) {
      anchors.push_back({one.attributes, one.own.forecast});
      forecasts.warnings.push_back(
          fmt::format("the model was not trained on {}, so {}", one.own.observation.device.model,
                      tells_speed(one.attributes) ? "its probed attributes stand in"
                                                  : "its times say nothing of other devices"));
    }
  }
  for (std::size_t place = 0; place < trained.size(); ++place) {
    if (trained[place] && trained[place]->basis != Forecast::Basis::attributes) {
      anchors.push_back({m_training.devices()[place].attributes, *trained[place]});
    }
  }
  for (std::size_t i = 0; i < m_targets.size(); ++i) {
    const std::optional<Forecast> forecast = known_forecast(i, evidence, trained);
    forecasts.times.push_back(forecast ? forecast
                                       : by_attributes(attributes_of(m_targets[i].device_class),
                                                       anchors, evidence.front().own.observation));
  }
  return forecasts;
}

}  // namespace

std::vector<Forecasts> forecast_all(const TrainingSet& training, std::span<const Query> queries,
                                    std::span<const DeviceProfile> targets) {
  return Forecaster(training, targets).answer(queries);
}

}  // namespace portune::analysis
