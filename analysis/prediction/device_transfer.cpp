#include "analysis/prediction/device_transfer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "analysis/prediction/summaries.hpp"
#include "core/results/imported.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis {
namespace {

/// Likeness falls by a factor of e over this distance in features, or in predicted log ratios.
constexpr double feature_reach = 1.5;
constexpr double ratio_reach = 0.5;
constexpr std::size_t most_outcomes = 64;
/// A log ratio may lie beyond those of the training data by this share of their range.
constexpr double range_margin = 0.1;
/// The deviation of a log ratio of which one group is all that is known.
constexpr double blind_deviation = 0.5;
/// How far one group's own ratios may be from everyone else's, however steady they are.
constexpr double group_deviation = 0.8;
/// A time leans from its median by at most this factor, so that it still serves as a time.
constexpr double most_lean = 5;
/// Errors are taken to grow with the process's doubt, up to this many times.
constexpr double most_doubt = 4;
/// A query is novel if the process is this many times less sure of it than of any left-out case.
constexpr double novelty_factor = 1.5;

std::vector<const Case*> cases_to_learn_from(const TrainingSet& training, std::size_t source) {
  std::vector<const Case*> cases;
  for (const Case& entry : training.cases()) {
    if (entry.on[source] != nullptr && entry.is_shared()) {
      cases.push_back(&entry);
    }
  }
  if (cases.size() > DeviceTransfer::most_cases) {
    Dice(0).shuffle(cases);
    std::multimap<std::size_t, const Case*> by_turn;
    std::vector<std::size_t> turns(training.group_count());
    for (const Case* entry : cases) {
      by_turn.emplace(turns[entry->group]++, entry);
    }
    cases.resize(DeviceTransfer::most_cases);
    std::ranges::generate(cases, [next = by_turn.begin()]() mutable { return (next++)->second; });
  }
  return cases;
}

/// A table may give the counters that hold for all devices in the rows of only one.
Traits traits_on(const Case& entry, std::size_t source) {
  Traits traits = traits_of(*entry.on[source]);
  for (const Observation* other : entry.on) {
    if (other != nullptr && is_imported(other->device) &&
        other->counters.size() > traits.counters.size()) {
      traits.counters.merge(traits_of(*other).counters);
    }
  }
  return traits;
}

FeatureRows features_of(std::span<const Traits> examples, const FeatureMap& map) {
  FeatureRows rows(map.features(examples.front()).size());
  for (const Traits& example : examples) {
    rows.push_back(map.features(example));
  }
  return rows;
}

}  // namespace

std::optional<DeviceTransfer> DeviceTransfer::fit(const TrainingSet& training, std::size_t source,
                                                  std::span<const std::string> counters) {
  const std::vector<const Case*> cases = cases_to_learn_from(training, source);
  if (cases.empty()) {
    return std::nullopt;
  }
  Lessons lessons = lessons_from(cases, source);
  if (training.application_count() == 1) {
    // Its workloads stand in as groups, but say little of how the next application will differ.
    for (Record& record : lessons.records) {
      record.group_count = std::min<std::size_t>(record.group_count, 2);
      record.generated_group_count = std::min(record.generated_group_count, record.group_count);
    }
  }
  return DeviceTransfer(source, std::move(lessons), counters);
}

DeviceTransfer::Lessons DeviceTransfer::lessons_from(std::span<const Case* const> cases,
                                                     std::size_t source) {
  const std::size_t devices = cases.front()->on.size();
  Lessons lessons{.departures = FeatureRows(devices), .records = std::vector<Record>(devices)};
  for (const Case* entry : cases) {
    lessons.examples.push_back(traits_on(*entry, source));
    lessons.groups.push_back(entry->group);
  }
  const auto log_ratio = [&](std::size_t row, std::size_t target) {
    const Case& entry = *cases[row];
    return target == source || entry.on[target] == nullptr
               ? unmeasured
               : std::log(entry.on[target]->time_ms) - std::log(entry.on[source]->time_ms);
  };
  for (std::size_t target = 0; target < devices; ++target) {
    std::vector<double> times_ms;
    std::vector<double> ratios;
    std::set<std::size_t> groups;
    std::set<std::size_t> generated;
    for (std::size_t row = 0; row < cases.size(); ++row) {
      if (const double ratio = log_ratio(row, target); !std::isnan(ratio)) {
        times_ms.push_back(lessons.examples[row].time_ms);
        ratios.push_back(ratio);
        groups.insert(lessons.groups[row]);
        if (is_generated(*cases[row]->on[source])) {
          generated.insert(lessons.groups[row]);
        }
      }
    }
    if (!ratios.empty()) {
      lessons.records[target] = {.curve = RatioCurve(times_ms, ratios),
                                 .range = {std::ranges::min(ratios), std::ranges::max(ratios)},
                                 .spread = moments_of(ratios).deviation,
                                 .group_count = groups.size(),
                                 .generated_group_count = generated.size()};
    }
  }
  for (std::size_t row = 0; row < cases.size(); ++row) {
    std::vector<double> departures(devices);
    for (std::size_t target = 0; target < devices; ++target) {
      departures[target] =
          log_ratio(row, target) - lessons.records[target].curve.at(lessons.examples[row].time_ms);
    }
    lessons.departures.push_back(departures);
  }
  return lessons;
}

DeviceTransfer::DeviceTransfer(std::size_t source, Lessons lessons,
                               std::span<const std::string> counters)
    : m_source(source),
      m_lessons(std::move(lessons)),
      m_map(m_lessons.examples, counters),
      m_process(m_map.terms(), features_of(m_lessons.examples, m_map), m_lessons.groups,
                m_lessons.departures) {
  for (std::size_t target = 0; target < m_lessons.records.size(); ++target) {
    Record& record = m_lessons.records[target];
    std::vector<double> errors;
    for (std::size_t row = 0; row < m_lessons.groups.size(); ++row) {
      if (const std::optional<Prediction>& left_out = m_process.left_out(row, target)) {
        errors.push_back(m_lessons.departures[row][target] - left_out->mean);
        record.largest_deviation = std::max(record.largest_deviation, left_out->deviation);
      }
    }
    record.median_error = errors.empty() ? 0 : median(errors);
  }
}

DeviceTransfer::Result DeviceTransfer::predict(const Observation& on_source) const {
  const Traits traits = traits_of(on_source);
  const std::vector<double> features = m_map.features(traits);
  std::vector<std::optional<Prediction>> predicted = m_process.predict(features);
  std::vector<double> medians(predicted.size());
  for (std::size_t target = 0; target < predicted.size(); ++target) {
    if (predicted[target]) {
      // Trends go on for ever, and ratios between devices do not.
      const auto [least, most] = m_lessons.records[target].range;
      const double margin = (most - least) * range_margin;
      medians[target] = predicted[target]->mean =
          std::clamp(m_lessons.records[target].curve.at(traits.time_ms) + predicted[target]->mean,
                     least - margin, most + margin);
    }
  }
  const std::vector<double> alike = likenesses(features, predicted);
  std::vector<Interval> intervals(predicted.size());
  std::vector<Interval> bounds(predicted.size());
  for (std::size_t target = 0; target < predicted.size(); ++target) {
    if (predicted[target]) {
      intervals[target] = interval(target, *predicted[target], alike);
      bounds[target] = {std::max(intervals[target].low, medians[target] - std::log(most_lean)),
                        std::min(intervals[target].high, medians[target] + std::log(most_lean))};
    }
  }
  const std::vector<double> chosen = hedged(medians, bounds, outcomes(predicted, alike));

  Result result{.times = std::vector<std::optional<Forecast>>(predicted.size()),
                .oddities = m_map.excesses(traits)};
  for (std::size_t target = 0; target < predicted.size(); ++target) {
    if (predicted[target]) {
      Forecast time{.time_ms = on_source.time_ms * std::exp(chosen[target]),
                    .low_ms = on_source.time_ms * std::exp(intervals[target].low),
                    .high_ms = on_source.time_ms * std::exp(intervals[target].high),
                    .median_ms = on_source.time_ms * std::exp(medians[target])};
      time.widen(unseen_deviation(target, on_source));
      result.times[target] = time;
    }
  }
  if (result.oddities.empty() && is_novel(predicted)) {
    result.oddities.emplace_back("no workload had such a mix of time and counters");
  }
  return result;
}

std::vector<double> DeviceTransfer::likenesses(
    std::span<const double> features, std::span<const std::optional<Prediction>> predicted) const {
  std::vector<double> distances = m_process.distances(features);
  for (std::size_t row = 0; row < distances.size(); ++row) {
    // The source's own ratio never differs.
    std::vector<double> differences = {0};
    for (std::size_t target = 0; target < predicted.size(); ++target) {
      if (const std::optional<Prediction>& left_out = m_process.left_out(row, target)) {
        differences.push_back(predicted[target]->mean - left_out->mean -
                              m_lessons.records[target].curve.at(m_lessons.examples[row].time_ms));
      }
    }
    distances[row] =
        distances[row] / feature_reach + moments_of(differences).deviation / ratio_reach;
  }
  const double nearest = std::ranges::min(distances);
  std::ranges::transform(distances, distances.begin(), [&](double distance) {
    return std::exp(std::max(nearest - distance, -50.0));
  });
  return distances;
}

std::optional<double> DeviceTransfer::error_at(std::size_t row, std::size_t target,
                                               const Prediction& predicted, double bias) const {
  const std::optional<Prediction>& left_out = m_process.left_out(row, target);
  if (!left_out) {
    return std::nullopt;
  }
  return (m_lessons.departures[row][target] - left_out->mean - bias) *
         std::min(predicted.deviation / left_out->deviation, most_doubt);
}

Interval DeviceTransfer::interval(std::size_t target, const Prediction& predicted,
                                  std::span<const double> likenesses) const {
  std::vector<Weighted> errors;
  for (std::size_t row = 0; row < likenesses.size(); ++row) {
    if (const std::optional<double> error = error_at(row, target, predicted, 0)) {
      // The ends of a distribution take more cases than its middle.
      errors.push_back({*error, std::sqrt(likenesses[row])});
    }
  }
  // Few groups show less than the whole spread, and one shows none.
  const auto groups = static_cast<double>(m_lessons.records[target].group_count);
  const double tail = 0.1 * groups / (groups + 3);
  const auto reach = [&](double share, double sign) {
    const double seen = errors.empty() ? 0 : std::max(0.0, sign * weighted_quantile(errors, share));
    return std::hypot(seen, interval_deviations * blind_deviation / (groups * groups));
  };
  return {predicted.mean - reach(tail, -1), predicted.mean + reach(1 - tail, 1)};
}

double DeviceTransfer::unseen_deviation(std::size_t target, const Observation& query) const {
  const Record& record = m_lessons.records[target];
  const auto groups = static_cast<double>(record.group_count);
  const double of_few_groups = std::hypot(record.spread, group_deviation) / groups;
  if (record.generated_group_count == 0 || is_generated(query)) {
    return of_few_groups;
  }
  // Synthetic kernels test each other too kindly. To an application they are all one group.
  const double applications = groups - static_cast<double>(record.generated_group_count);
  return std::hypot(of_few_groups, record.spread / (1 + applications));
}

std::vector<Outcome> DeviceTransfer::outcomes(std::span<const std::optional<Prediction>> predicted,
                                              std::span<const double> likenesses) const {
  std::vector<std::size_t> rows(likenesses.size());
  std::iota(rows.begin(), rows.end(), 0U);
  std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return likenesses[row]; });
  rows.resize(std::min(rows.size(), most_outcomes));
  std::vector<Outcome> all;
  for (const std::size_t row : rows) {
    Outcome& outcome =
        all.emplace_back(Outcome{likenesses[row], std::vector(predicted.size(), unmeasured)});
    outcome.log_times[m_source] = 0;
    for (std::size_t target = 0; target < predicted.size(); ++target) {
      if (const std::optional<Prediction>& expected = predicted[target]) {
        outcome.log_times[target] =
            expected->mean +
            error_at(row, target, *expected, m_lessons.records[target].median_error)
                .value_or(unmeasured);
      }
    }
  }
  return all;
}

bool DeviceTransfer::is_novel(std::span<const std::optional<Prediction>> predicted) const {
  std::size_t judged = 0;
  std::size_t novel = 0;
  for (std::size_t target = 0; target < predicted.size(); ++target) {
    if (const double known = m_lessons.records[target].largest_deviation; known > 0) {
      ++judged;
      novel += predicted[target]->deviation > novelty_factor * known ? 1U : 0U;
    }
  }
  return 2 * novel > judged;
}

}  // namespace portune::analysis
