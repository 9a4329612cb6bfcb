// Work runs at a speed between that of memory and that of arithmetic. The declared work suggests
// where, and the anchors' times correct that. What is left over is taken from the nearest anchors.
#include "analysis/prediction/by_attributes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "analysis/prediction/traits.hpp"
#include "core/counters/attributes.hpp"

namespace portune::analysis {
namespace {

/// The deviation of the log time for a twin of an anchor, and what each unit of unlikeness adds.
constexpr double twin_deviation = 0.08;
constexpr double unlike_deviation = 0.25;
/// Of the share of the time that goes to memory, around what the roofline says.
constexpr double memory_share_doubt = 0.4;

struct Speeds {
  double log_bandwidth = 0;
  double log_arithmetic = 0;
  double launch_ms = 0;

  explicit Speeds(std::span<const Counter> attributes)
      : log_bandwidth(std::log(value_of(attributes, attribute::global_bandwidth).value())),
        log_arithmetic(std::log(value_of(attributes, attribute::fp32_rate).value())),
        launch_ms(value_of(attributes, attribute::launch_time).value_or(0) / 1e3) {}
};

/// What one anchor says: the log time of the work is `if_arithmetic` + memory share * `swing`.
struct Opinion {
  double if_arithmetic = 0;
  double swing = 0;
  double variance = 0;
};

template <class Value>
double weighted_mean(std::span<const Opinion> opinions, Value value) {
  double sum = 0;
  double weights = 0;
  for (const Opinion& opinion : opinions) {
    sum += std::invoke(value, opinion) / opinion.variance;
    weights += 1 / opinion.variance;
  }
  return sum / weights;
}

/// 1 is about a factor of e in speed.
double unlikeness(std::span<const Counter> left, std::span<const Counter> right) {
  double squares = 0;
  double count = 0;
  for (const std::string_view name : {attribute::global_bandwidth, attribute::fp32_rate,
                                      attribute::cache_bandwidth, attribute::batch_width}) {
    const double here = value_of(left, name).value_or(0);
    const double there = value_of(right, name).value_or(0);
    if (here > 0 && there > 0) {
      squares += std::pow(std::log(here / there), 2);
      ++count;
    }
  }
  return std::sqrt(squares / count);
}

double roofline_memory_share(const std::optional<Work>& work, const Speeds& speeds) {
  if (!work || work->bytes + work->operations <= 0) {
    return 0.5;
  }
  const double memory = work->bytes / std::exp(speeds.log_bandwidth);
  return memory / (memory + work->operations / std::exp(speeds.log_arithmetic));
}

/// The share under which the anchors agree best, drawn towards `prior`.
double memory_share(std::span<const Opinion> opinions, double prior) {
  const double mean_time = weighted_mean(opinions, &Opinion::if_arithmetic);
  const double mean_swing = weighted_mean(opinions, &Opinion::swing);
  double precision = 1 / (memory_share_doubt * memory_share_doubt);
  double pull = precision * prior;
  for (const Opinion& opinion : opinions) {
    const double swing = opinion.swing - mean_swing;
    precision += swing * swing / opinion.variance;
    pull -= swing * (opinion.if_arithmetic - mean_time) / opinion.variance;
  }
  return std::clamp(pull / precision, 0.0, 1.0);
}

}  // namespace

bool tells_speed(std::span<const Counter> attributes) {
  return value_of(attributes, attribute::global_bandwidth).value_or(0) > 0 &&
         value_of(attributes, attribute::fp32_rate).value_or(0) > 0;
}

std::optional<Forecast> by_attributes(std::span<const Counter> attributes,
                                      std::span<const Anchor> anchors,
                                      const Observation& workload) {
  if (!tells_speed(attributes)) {
    return std::nullopt;
  }
  const Speeds wanted(attributes);
  std::vector<Opinion> opinions;
  for (const auto& [known, forecast] : anchors) {
    if (tells_speed(known)) {
      const Speeds speeds(known);
      const double work_ms =
          std::max(forecast.median_ms - forecast.overhead_ms, forecast.median_ms / 10);
      const double by_arithmetic = speeds.log_arithmetic - wanted.log_arithmetic;
      const double variance = std::pow(std::hypot(forecast.deviation(), twin_deviation,
                                                  unlike_deviation * unlikeness(attributes, known)),
                                       2);
      opinions.push_back({.if_arithmetic = std::log(work_ms) + by_arithmetic,
                          .swing = speeds.log_bandwidth - wanted.log_bandwidth - by_arithmetic,
                          .variance = variance});
    }
  }
  if (opinions.empty()) {
    return std::nullopt;
  }
  const double share = memory_share(opinions, roofline_memory_share(workload.extent.work, wanted));
  const double log_work_ms = weighted_mean(opinions, [&](const Opinion& opinion) {
    return opinion.if_arithmetic + share * opinion.swing;
  });
  // The anchors' errors are not independent, so together they are no surer than the best of them.
  const double variance = std::ranges::min(opinions, {}, &Opinion::variance).variance;
  const double overhead_ms = launches_of(workload) * wanted.launch_ms;
  Forecast forecast = Forecast::around(overhead_ms + std::exp(log_work_ms), std::sqrt(variance),
                                       Forecast::Basis::attributes);
  forecast.overhead_ms = overhead_ms;
  return forecast;
}

}  // namespace portune::analysis
