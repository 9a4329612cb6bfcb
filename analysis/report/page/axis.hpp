// Where values fall along a side of a chart, and which of them are labelled.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/support/statistics.hpp"

namespace portune::analysis::report {

struct Tick {
  double value = 0;
  std::string label;
};

/// Whether a quantity is positive, and neither so small nor so large that only damage explains it.
/// Any axis can then hold it.
[[nodiscard]] constexpr bool is_drawable(double value) { return value > 1e-30 && value < 1e30; }

/// Each kind covers the range that it is given, which may be a single value, and has round ticks
/// that are few enough for a phone. A title names the quantity and its unit.
class Axis {
 public:
  /// Ends at ticks.
  [[nodiscard]] static Axis linear(std::string title, Interval range);
  /// Ends at ticks. The range must be positive.
  [[nodiscard]] static Axis logarithmic(std::string title, Interval range);
  /// For whole numbers from 1 to `most`, which is small.
  [[nodiscard]] static Axis counting(std::string title, double most);
  /// For shares from 0 to 1, with `steps` gaps between its ticks.
  [[nodiscard]] static Axis percent(std::string title, int steps = 4);
  /// For seconds from 0. The unit that suits is added to the title.
  [[nodiscard]] static Axis duration(const std::string& title, double seconds);
  /// For seconds since 1970.
  [[nodiscard]] static Axis dates(Interval range);
  /// The value i stands for `labels[i]`. There must be at least one.
  [[nodiscard]] static Axis categories(std::string title, std::span<const std::string> labels);

  /// From 0 at the low end to 1 at the high end, where values beyond them stay.
  [[nodiscard]] double position(double value) const;

  [[nodiscard]] Interval range() const { return m_range; }
  [[nodiscard]] const std::string& title() const { return m_title; }
  [[nodiscard]] const std::vector<Tick>& ticks() const { return m_ticks; }

 private:
  Axis(std::string title, Interval range);

  std::string m_title;
  Interval m_range;
  bool m_logarithmic = false;
  std::vector<Tick> m_ticks;
};

}  // namespace portune::analysis::report
