#include "analysis/balance/pace.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "core/support/statistics.hpp"

namespace portune::analysis::balance {
namespace {

/// How many timings are remembered.
constexpr std::size_t pace_memory = 64;
/// No clock is trusted further, as a fraction.
constexpr double least_noise = 0.002;
/// In standard deviations from the median. Timings further out count as if they were here.
constexpr double outlier_distance = 1.5;
/// Two shares may say anything, if the device's speed changed in between.
constexpr double least_elasticity = 0.25;
constexpr double most_elasticity = 8;

/// So many timings in a row, all this many standard deviations to one side, are no accident.
struct Streak {
  std::size_t length;
  double distance;
};
/// A noisy device has slow spells that pass, so only a gross change is believed early.
constexpr std::array<Streak, 3> telling_streaks{{{3, 10}, {6, 1.5}, {12, 0.25}}};

void remember(std::vector<double>& values, double value) {
  if (values.size() == pace_memory) {
    values.erase(values.begin());
  }
  values.push_back(value);
}

}  // namespace

void Pace::set_load(double load) {
  if (load == m_load) {
    return;
  }
  const double change = load > 0 && is_known() ? std::log(load / m_load) : HUGE_VAL;
  if (std::abs(change) < 2 * noise()) {
    // Keeping the evidence is what stops noise from causing one small move after another.
    const double shift = elasticity() * change;
    for (double& log : m_logs) {
      log += shift;
    }
  } else {
    m_earlier = is_known() ? std::optional(point()) : std::nullopt;
    m_logs.clear();
  }
  m_load = load;
  m_fresh = 0;
}

bool Pace::add(double time_ms) {
  const double log = std::log(time_ms);
  if (m_fresh++ > 0) {
    remember(m_jitter, std::abs(log - m_logs.back()));
  }
  remember(m_logs, log);
  const std::optional<std::size_t> length = streak();
  if (length) {
    m_logs.erase(m_logs.begin(), m_logs.end() - static_cast<std::ptrdiff_t>(*length));
    m_earlier.reset();
  }
  return length && m_fresh > *length + 1;
}

Costs Pace::costs() const {
  const double time_ms = std::exp(point().time);
  const double growing_ms = elasticity() * time_ms;
  return {.fixed_ms = time_ms - growing_ms,
          .slice_ms = growing_ms / m_load,
          .upload = m_expected.upload,
          .download = m_expected.download};
}

double Pace::error() const {
  const double error = noise() / std::sqrt(static_cast<double>(m_logs.size()));
  // Of two timings, either may be the outlier.
  return m_logs.size() == 2 ? std::max(error, std::abs(m_logs[1] - m_logs[0])) : error;
}

Pace::Point Pace::point() const {
  const double middle = median(m_logs);
  const double reach = outlier_distance * noise();
  double sum = 0;
  for (const double log : m_logs) {
    sum += std::clamp(log, middle - reach, middle + reach);
  }
  return {std::log(m_load), sum / static_cast<double>(m_logs.size()), error()};
}

double Pace::noise() const {
  if (m_jitter.empty()) {
    return least_noise;
  }
  // Two normal draws are 0.954 deviations apart in the median. Few may be close by luck.
  const double caution = 1 + 1 / static_cast<double>(m_jitter.size());
  return std::max(least_noise, caution * median(m_jitter) / 0.954);
}

double Pace::elasticity() const {
  const double growing_ms = m_expected.slice_ms * m_load;
  const double expected = growing_ms / (growing_ms + m_expected.fixed_ms + m_expected.launch_ms);
  if (!m_earlier) {
    return expected;
  }
  // The slope between the two shares, and the expected one, which may be out by 1, each by its
  // precision.
  const Point now = point();
  const double run = now.load - m_earlier->load;
  const double rise = now.time - m_earlier->time;
  const double variance = now.error * now.error + m_earlier->error * m_earlier->error;
  return std::clamp((expected * variance + run * rise) / (variance + run * run),
                    std::min(least_elasticity, expected), most_elasticity);
}

std::optional<std::size_t> Pace::streak() const {
  for (const auto& [length, distance] : telling_streaks) {
    if (m_logs.size() < length + 2) {
      break;
    }
    const auto earlier = std::span(m_logs).first(m_logs.size() - length);
    const double before = median(earlier);
    // That median has an error of its own.
    const double margin = distance + 2 / std::sqrt(static_cast<double>(earlier.size()));
    const auto [low, high] = std::ranges::minmax(std::span(m_logs).last(length));
    if (std::max(low - before, before - high) > margin * noise()) {
      return length;
    }
  }
  return std::nullopt;
}

}  // namespace portune::analysis::balance
