#include "analysis/prediction/feature_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

namespace portune::analysis {
namespace {

enum Block : std::size_t {
  early_bends,
  middle_bends,
  late_bends,
  rate_bends,
  log_time,
  time_rank,
  block_count
};

/// A counter bends where counting starts, and at two of its quantiles.
constexpr double early_knee = 1;
constexpr double middle_quantile = 0.5;
constexpr double late_quantile = 0.85;
/// A feature is stretched by this power of its deviation.
constexpr double spread_power = 0.25;
/// A quantity is far outside a range if it is this many times beyond its end.
constexpr double far_factor = 10;

/// Flat within `knee` of 0, and logarithmic beyond.
double bend(double value, double knee) {
  return std::copysign(std::log1p(std::min(std::abs(value) / knee, 1e300)), value);
}

/// Of the sizes of those that are not 0.
double size_quantile(std::vector<double> values, double share) {
  std::ranges::transform(values, values.begin(), [](double value) { return std::abs(value); });
  std::erase_if(values, [](double value) { return !std::isnormal(value); });
  if (values.empty()) {
    return 1;
  }
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - std::floor(place));
}

/// How many times `value` is beyond the range. A range that includes 0 has no lower end to speak
/// of.
double factor_outside(double value, double least, double most) {
  if (least > 0 && value > 0) {
    return std::max(value / most, least / value);
  }
  return std::abs(value) / std::max(std::abs(least), std::abs(most));
}

}  // namespace

double FeatureMap::Input::value_in(const Traits& traits) const {
  if (const auto found = traits.counters.find(name); found != traits.counters.end()) {
    return found->second;
  }
  const double bent = usual.at(std::log(traits.time_ms));
  return std::clamp(std::copysign(early_knee * std::expm1(std::abs(bent)), bent), least, most);
}

FeatureMap::FeatureMap(std::span<const Traits> examples, std::span<const std::string> counters) {
  std::vector<std::pair<double, Input>> by_spread;
  for (const std::string& name : counters) {
    std::vector<double> values;
    std::vector<double> rates;
    std::vector<double> log_times;
    for (const Traits& example : examples) {
      if (const auto found = example.counters.find(name); found != example.counters.end()) {
        values.push_back(found->second);
        rates.push_back(found->second / example.time_ms);
        log_times.push_back(std::log(example.time_ms));
      }
    }
    if (values.empty() || std::ranges::min(values) == std::ranges::max(values)) {
      continue;
    }
    Input input{.name = name,
                .least = std::ranges::min(values),
                .most = std::ranges::max(values),
                .middle = size_quantile(values, middle_quantile),
                .late = size_quantile(values, late_quantile),
                .middle_rate = size_quantile(rates, middle_quantile)};
    std::ranges::transform(values, values.begin(),
                           [&](double value) { return bend(value, early_knee); });
    input.usual = fit_line(log_times, values);
    by_spread.emplace_back(moments_of(values).deviation, std::move(input));
  }
  std::ranges::stable_sort(by_spread, std::greater(), &std::pair<double, Input>::first);
  for (std::size_t i = 0; i < std::min(by_spread.size(), most_counters); ++i) {
    m_inputs.push_back(std::move(by_spread[i].second));
  }
  std::ranges::transform(examples, std::back_inserter(m_times_ms), &Traits::time_ms);
  std::ranges::sort(m_times_ms);
  find_scales(examples);
  declare_terms();
}

std::vector<std::vector<double>> FeatureMap::blocks(const Traits& traits) const {
  std::vector<std::vector<double>> made(block_count);
  for (const Input& input : m_inputs) {
    const double value = input.value_in(traits);
    made[early_bends].push_back(bend(value, early_knee));
    made[middle_bends].push_back(bend(value, input.middle));
    made[late_bends].push_back(bend(value, input.late));
    made[rate_bends].push_back(bend(value / traits.time_ms, input.middle_rate));
  }
  // The rate of launches, which is the share of the time that is overhead.
  made[rate_bends].push_back(bend(m_times_ms[m_times_ms.size() / 2], traits.time_ms));
  made[log_time] = {std::log(traits.time_ms)};
  const auto [first, last] = std::ranges::equal_range(m_times_ms, traits.time_ms);
  made[time_rank] = {static_cast<double>(first - m_times_ms.begin() + (last - m_times_ms.begin()))};
  return made;
}

/// Each block gets a variance of 1 in all. Within it, a counter that spans orders of magnitude
/// weighs more than one that barely moves, which standardising each would hide.
void FeatureMap::find_scales(std::span<const Traits> examples) {
  std::vector<std::vector<std::vector<double>>> rows(examples.size());
  std::ranges::transform(examples, rows.begin(),
                         [&](const Traits& traits) { return blocks(traits); });
  m_centres.resize(block_count);
  m_factors.resize(block_count);
  for (std::size_t block = 0; block < block_count; ++block) {
    // Keeps rounding errors from being blown up where nothing varies.
    double variance = 1e-6;
    for (std::size_t i = 0; i < rows.front()[block].size(); ++i) {
      std::vector<double> values(rows.size());
      std::ranges::transform(rows, values.begin(), [&](const auto& row) { return row[block][i]; });
      const auto [mean, deviation] = moments_of(values);
      m_centres[block].push_back(mean);
      m_factors[block].push_back(std::pow(deviation, spread_power));
      variance += std::pow(deviation * m_factors[block].back(), 2);
    }
    for (double& factor : m_factors[block]) {
      factor /= std::sqrt(variance);
    }
  }
}

// These two list the same features in the same order.

void FeatureMap::declare_terms() {
  using enum CovarianceTerm::Shape;
  const std::size_t time = m_inputs.size();
  const auto counters_and_time = [&](std::size_t copies) {
    std::vector<std::size_t> inputs;
    inputs.reserve(copies * time + 1);
    for (std::size_t i = 0; i < copies * time; ++i) {
      inputs.push_back(i % time);
    }
    inputs.push_back(time);
    return inputs;
  };
  m_terms = {{linear, 1, counters_and_time(3)},
             {local, 0.5, counters_and_time(1)},
             {local, 1, counters_and_time(0)},
             {linear, 0.3, counters_and_time(1)},
             {local, 0.3, counters_and_time(1)}};
}

std::vector<double> FeatureMap::features(const Traits& traits) const {
  const std::vector<std::vector<double>> made = blocks(traits);
  std::vector<double> row;
  for (const auto& [block, weight] : {std::pair(early_bends, 1.0),
                                      {middle_bends, 1},
                                      {late_bends, 1},
                                      {log_time, 1},
                                      {middle_bends, 1},
                                      {log_time, 0.5},
                                      {time_rank, 0.5},
                                      {rate_bends, 1},
                                      {rate_bends, 0.5}}) {
    for (std::size_t i = 0; i < made[block].size(); ++i) {
      row.push_back(weight * m_factors[block][i] * (made[block][i] - m_centres[block][i]));
    }
  }
  return row;
}

std::vector<std::string> FeatureMap::excesses(const Traits& traits) const {
  std::multimap<double, std::string, std::greater<>> phrases;
  const auto check = [&](std::string_view name, double value, double least, double most) {
    if (const double factor = factor_outside(value, least, most); factor > far_factor) {
      phrases.emplace(factor, fmt::format("{} is {:.3g}, where training had {:.3g} to {:.3g}", name,
                                          value, least, most));
    }
  };
  check("time_ms", traits.time_ms, m_times_ms.front(), m_times_ms.back());
  for (const Input& input : m_inputs) {
    check(input.name, input.value_in(traits), input.least, input.most);
  }
  std::vector<std::string> farthest_first;
  farthest_first.reserve(phrases.size());
  for (auto& [factor, phrase] : phrases) {
    farthest_first.push_back(std::move(phrase));
  }
  return farthest_first;
}

}  // namespace portune::analysis
