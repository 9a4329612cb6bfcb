// Charts in SVG. They stretch to any width, while their text and marks keep their size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "analysis/report/page/axis.hpp"
#include "analysis/report/page/markup.hpp"

namespace portune::analysis::report {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// A colour together with a shape, so that colour is never the only cue.
class Pen {
 public:
  /// For the n-th of a chart's series. The first seventy all differ.
  [[nodiscard]] static Pen series(std::size_t n);
  /// For what has gone wrong.
  [[nodiscard]] static Pen alarm();
  /// For what the series are read against, or what sums them up.
  [[nodiscard]] static Pen guide();

  [[nodiscard]] const std::string& colour_class() const { return m_colour_class; }
  /// A path around the origin.
  [[nodiscard]] const char* shape() const { return m_shape; }

 private:
  Pen(std::string colour_class, const char* shape);

  std::string m_colour_class;
  const char* m_shape;
};

/// The pen's mark before a text, for a legend.
[[nodiscard]] Markup keyed(const Pen& pen, const Markup& text);

/// What is drawn later lies on top. Coordinates are in the units of the axes.
class Chart {
 public:
  /// Strips are low, and are stacked above one that shows the x axis for them all.
  enum class Layout : std::uint8_t { plot, tall, strip, last_strip };

  Chart(Axis x, Axis y, Layout layout = Layout::plot);

  void line(std::span<const Point> points, const Pen& pen);
  /// Holds each point's y until the next point's x.
  void steps(std::span<const Point> points, const Pen& pen);
  /// A translucent polygon.
  void area(std::span<const Point> outline, const Pen& pen);
  /// `tip` shows when the pointer rests on it.
  void mark(Point point, const Pen& pen, const std::string& tip);
  /// A text above a point.
  void label(Point point, const std::string& text);
  /// A faint band of full height.
  void shade(Interval x, const std::string& tip);

  /// `caption` stands above the chart, and `description` for it where it cannot be seen.
  [[nodiscard]] Markup figure(const Markup& caption, const std::string& description) const;

 private:
  [[nodiscard]] int height() const;
  [[nodiscard]] std::string left_of(double x) const;
  [[nodiscard]] std::string top_of(double y) const;
  [[nodiscard]] std::string path_through(std::span<const Point> points) const;
  [[nodiscard]] Markup grid() const;
  [[nodiscard]] Markup tick_labels() const;

  Axis m_x;
  Axis m_y;
  Layout m_layout;
  /// Lines and areas, in thousandths of the plot. They lie below all marks and labels.
  Markup m_paths;
  Markup m_marks;
};

}  // namespace portune::analysis::report
