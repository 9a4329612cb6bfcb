#include "analysis/report/page/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "analysis/report/page/wording.hpp"

namespace portune::analysis::report {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;

constexpr double most_steps = 5;
/// Keeps a value that is round but for an error in its last bits on its tick.
constexpr double slack = 1e-9;

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
double round_up(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double digit : {1, 2, 5}) {
    if (digit * decade >= least * (1 - slack)) {
      return digit * decade;
    }
  }
  return 10 * decade;
}

double round_down(double most) {
  const double above = round_up(most);
  return above <= most * (1 + slack) ? above : round_up(above / 2.5);
}

/// The multiples of `step` in `range`.
std::vector<double> multiples(double step, Interval range) {
  const double first = std::ceil(range.low / step - slack);
  const double count = std::floor(range.high / step + slack) - first + 1;
  std::vector<double> values;
  for (int i = 0; i < count && std::isfinite(count); ++i) {
    values.push_back((first + i) * step);
  }
  return values;
}

/// With just the decimals that tell multiples of `step` apart.
std::string label_of(double value, double step) {
  const double digits =
      std::floor(std::log10(std::abs(value)) + slack) - std::floor(std::log10(step) + slack) + 1;
  return std::isfinite(digits) ? rounded(value, static_cast<int>(digits)) : "0";
}

/// The first days of months, labelled as "2026-03".
std::vector<Tick> month_ticks(Interval range) {
  namespace chrono = std::chrono;
  constexpr double mean_month = 30.436875 * day;
  constexpr double last_month = 12 * (9999 - 1970);
  constexpr std::array short_steps = {1.0, 2.0, 3.0, 6.0};
  const Interval numbers{std::clamp(range.low / mean_month - 1, 0.0, last_month),
                         std::clamp(range.high / mean_month + 1, 0.0, last_month)};
  const double least =
      std::min((range.high - range.low) / mean_month / (most_steps - 1), last_month);
  const auto* const fitting = std::ranges::lower_bound(short_steps, least);
  const double step =
      fitting != short_steps.end() ? *fitting : 12 * round_up(std::max(least / 12, 1.0));

  std::vector<Tick> ticks;
  for (const double number : multiples(step, numbers)) {
    const chrono::year_month month =
        chrono::year(1970) / chrono::January + chrono::months(std::lround(number));
    const chrono::sys_seconds start = chrono::sys_days(month / 1);
    if (const auto value = static_cast<double>(start.time_since_epoch().count());
        value >= range.low && value <= range.high) {
      ticks.push_back({value, date_text(value).substr(0, 7)});
    }
  }
  return ticks;
}

}  // namespace

Axis::Axis(std::string title, Interval range) : m_title(std::move(title)), m_range(range) {}

Axis Axis::linear(std::string title, Interval range) {
  if (range.high - range.low <= std::abs(range.high) * 1e-6) {
    const double margin = range.high == 0 ? 1 : std::abs(range.high) / 10;
    range = {range.low - margin, range.high + margin};
  }
  const double step = round_up((range.high - range.low) / most_steps);
  Axis axis(std::move(title), {std::floor(range.low / step + slack) * step,
                               std::ceil(range.high / step - slack) * step});
  for (const double value : multiples(step, axis.m_range)) {
    axis.m_ticks.push_back({value, label_of(value, step)});
  }
  return axis;
}

Axis Axis::logarithmic(std::string title, Interval range) {
  const double low = round_down(range.low);
  Axis axis(std::move(title), {low, round_up(std::max(range.high, 1.5 * low))});
  axis.m_logarithmic = true;
  const auto add_tick = [&](double value) { axis.m_ticks.push_back({value, rounded(value, 1)}); };
  if (axis.m_range.high / low <= 100 * (1 + slack)) {
    for (add_tick(low); axis.m_ticks.back().value < axis.m_range.high * (1 - slack);) {
      add_tick(round_up(1.5 * axis.m_ticks.back().value));
    }
    return axis;
  }
  const Interval decades{std::log10(low), std::log10(axis.m_range.high)};
  for (const double exponent :
       multiples(std::ceil((decades.high - decades.low) / most_steps), decades)) {
    add_tick(std::pow(10, exponent));
  }
  return axis;
}

Axis Axis::counting(std::string title, double most) {
  Axis axis(std::move(title), {0.5, most + 0.5});
  for (const double value : multiples(std::ceil(most / 8), {1, most})) {
    axis.m_ticks.push_back({value, label_of(value, 1)});
  }
  return axis;
}

Axis Axis::percent(std::string title, int steps) {
  Axis axis(std::move(title), {0, 1});
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    axis.m_ticks.push_back({share, percent_text(share)});
  }
  return axis;
}

Axis Axis::duration(const std::string& title, double seconds) {
  struct Unit {
    const char* name;
    double seconds;
  };
  Unit unit{"s", 1};
  for (const Unit& larger : {Unit{"min", minute}, Unit{"h", hour}}) {
    unit = seconds >= 3 * larger.seconds ? larger : unit;
  }
  Axis axis(fmt::format("{} ({})", title, unit.name), {0, seconds > 0 ? seconds : 1});
  const double end = axis.m_range.high / unit.seconds;
  const double step = round_up(end / (most_steps + 2));
  for (const double value : multiples(step, {0, end})) {
    axis.m_ticks.push_back({value * unit.seconds, label_of(value, step)});
  }
  return axis;
}

Axis Axis::dates(Interval range) {
  constexpr std::array steps = {minute,  2 * minute, 5 * minute, 15 * minute, 30 * minute,
                                hour,    3 * hour,   6 * hour,   12 * hour,   day,
                                2 * day, 4 * day,    7 * day,    14 * day};
  const double margin = std::max((range.high - range.low) / 30, minute);
  range = {range.low - margin, range.high + margin};
  const auto* const step = std::ranges::lower_bound(steps, (range.high - range.low) / most_steps);
  Axis axis("date (UTC)", range);
  if (step == steps.end()) {
    axis.m_ticks = month_ticks(range);
    return axis;
  }
  if (*step < day) {
    axis.m_title = "date and time (UTC)";
  }
  for (const double value : multiples(*step, range)) {
    // Of "2026-03-01 02:30 UTC", the day at midnight and otherwise the time.
    const std::size_t start = std::fmod(value, day) == 0 ? 5 : 11;
    axis.m_ticks.push_back({value, moment_text(value).substr(start, 5)});
  }
  return axis;
}

Axis Axis::categories(std::string title, std::span<const std::string> labels) {
  constexpr std::size_t letters_across = 36;
  constexpr std::size_t longest_label = 11;
  const std::size_t width =
      std::min(std::ranges::max(labels, {}, &std::string::size).size() + 1, longest_label + 1);
  const std::size_t stride = (labels.size() * width + letters_across - 1) / letters_across;
  Axis axis(std::move(title), {-0.5, static_cast<double>(labels.size()) - 0.5});
  for (std::size_t i = 0; i < labels.size(); i += stride) {
    axis.m_ticks.push_back({static_cast<double>(i), abridged(labels[i], longest_label)});
  }
  return axis;
}

double Axis::position(double value) const {
  const auto [low, high] = m_range;
  const double share =
      m_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return std::fmin(std::fmax(share, 0), 1);
}

}  // namespace portune::analysis::report
