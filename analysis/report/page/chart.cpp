#include "analysis/report/page/chart.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace portune::analysis::report {
namespace {

/// As many as the style sheet defines.
constexpr std::size_t colour_count = 7;

constexpr std::array shapes = {
    "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",                // disc
    "M-3-3h6v6h-6z",                                              // square
    "M0-4.5 4.5 0 0 4.5-4.5 0z",                                  // diamond
    "M0 4.5 4-3h-8z",                                             // triangle, down
    "M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",                      // plus
    "M0-4.5 4 3h-8z",                                             // triangle, up
    "M-4-4h8l-8 8h8z",                                            // hourglass
    "M4.5 0-3 4v-8z",                                             // triangle, right
    "M0-5.5 1.5-1.5 5.5 0 1.5 1.5 0 5.5-1.5 1.5-5.5 0-1.5-1.5z",  // star
    "M-4.5 0 3 4v-8z",                                            // triangle, left
};
constexpr const char* alarm_shape = "M0-7 6.5 4.5h-13z";

long thousandths(double share) { return std::lround(1000 * share); }

Markup mark_of(const Pen& pen, const Markup& content) {
  return tag("path", {{"class", "mark " + pen.colour_class()}, {"d", pen.shape()}}, content);
}

/// Makes a square of 1000 units fill the plot.
Markup stretched(const Markup& paths) {
  return tag("svg", {{"viewBox", "0 0 1000 1000"}, {"preserveAspectRatio", "none"}}, paths);
}

}  // namespace

Pen::Pen(std::string colour_class, const char* shape)
    : m_colour_class(std::move(colour_class)), m_shape(shape) {}

Pen Pen::series(std::size_t n) {
  return {fmt::format("c{}", n % colour_count), shapes.at(n % shapes.size())};
}

Pen Pen::alarm() { return {"alarm", alarm_shape}; }

Pen Pen::guide() { return {"plain", shapes.front()}; }

Markup keyed(const Pen& pen, const Markup& text) {
  return tag(
      "span.keyed",
      tag("svg", {{"viewBox", "-6 -6 12 12"}, {"aria-hidden", "true"}}, mark_of(pen, {})) + text);
}

Chart::Chart(Axis x, Axis y, Layout layout)
    : m_x(std::move(x)), m_y(std::move(y)), m_layout(layout) {}

void Chart::line(std::span<const Point> points, const Pen& pen) {
  m_paths +=
      tag("path", {{"class", "line " + pen.colour_class()}, {"d", path_through(points)}}, {});
}

void Chart::steps(std::span<const Point> points, const Pen& pen) {
  std::vector<Point> corners;
  for (const Point& point : points) {
    if (!corners.empty()) {
      corners.push_back({point.x, corners.back().y});
    }
    corners.push_back(point);
  }
  line(corners, pen);
}

void Chart::area(std::span<const Point> outline, const Pen& pen) {
  m_paths +=
      tag("path", {{"class", "area " + pen.colour_class()}, {"d", path_through(outline)}}, {});
}

void Chart::mark(Point point, const Pen& pen, const std::string& tip) {
  m_marks += tag("svg", {{"x", left_of(point.x)}, {"y", top_of(point.y)}},
                 mark_of(pen, tag("title", tip)));
}

void Chart::label(Point point, const std::string& text) {
  const bool near_right_edge = m_x.position(point.x) > 0.9;
  m_marks += tag("text.label",
                 {{"x", left_of(point.x)},
                  {"y", top_of(point.y)},
                  {"dy", "-10"},
                  {"text-anchor", near_right_edge ? "end" : "middle"}},
                 text);
}

void Chart::shade(Interval x, const std::string& tip) {
  const long left = thousandths(m_x.position(x.low));
  const long right = thousandths(m_x.position(x.high));
  m_paths += tag("path.shade", {{"d", fmt::format("M{} 0H{}V1000H{}z", left, right, left)}},
                 tag("title", tip));
}

Markup Chart::figure(const Markup& caption, const std::string& description) const {
  const auto title = [](Literal selector, const Axis& axis) {
    return axis.title().empty() ? Markup() : tag(selector, axis.title());
  };
  const Markup plot =
      tag("svg.plot",
          {{"height", std::to_string(height())}, {"role", "img"}, {"aria-label", description}},
          stretched(grid() + m_paths) + tick_labels() + m_marks);
  return tag("figure", tag("figcaption", caption) + title("div.y-title", m_y) + plot +
                           (m_layout == Layout::strip ? Markup() : title("div.x-title", m_x)));
}

int Chart::height() const {
  if (m_layout == Layout::tall) {
    return 260;
  }
  return m_layout == Layout::plot ? 150 : 40;
}

std::string Chart::left_of(double x) const { return fmt::format("{:.1f}%", 100 * m_x.position(x)); }

std::string Chart::top_of(double y) const {
  return fmt::format("{:.1f}", height() * (1 - m_y.position(y)));
}

std::string Chart::path_through(std::span<const Point> points) const {
  std::string path;
  std::string previous;
  for (const Point& point : points) {
    std::string corner = fmt::format("{} {}", thousandths(m_x.position(point.x)),
                                     thousandths(1 - m_y.position(point.y)));
    if (corner != previous) {
      path.append(path.empty() ? "M" : " ").append(corner);
      previous = std::move(corner);
    }
  }
  return path;
}

Markup Chart::grid() const {
  std::string lines;
  for (const Tick& tick : m_y.ticks()) {
    lines += fmt::format("M0 {}h1000", thousandths(1 - m_y.position(tick.value)));
  }
  constexpr int tick_pixels = 4;
  std::string baseline = "M0 1000h1000";
  for (const Tick& tick : m_x.ticks()) {
    baseline += fmt::format("M{} 1000v{}", thousandths(m_x.position(tick.value)),
                            tick_pixels * 1000 / height());
  }
  return tag("path.grid", {{"d", lines}}, {}) + tag("path.baseline", {{"d", baseline}}, {});
}

Markup Chart::tick_labels() const {
  Markup beside;
  for (const Tick& tick : m_y.ticks()) {
    beside += tag("text", {{"y", top_of(tick.value)}}, tick.label);
  }
  Markup below;
  for (const Tick& tick : m_x.ticks()) {
    below += tag("text", {{"x", left_of(tick.value)}, {"y", "100%"}}, tick.label);
  }
  return tag("g.y-ticks", beside) +
         (m_layout == Layout::strip ? Markup() : tag("g.x-ticks", below));
}

}  // namespace portune::analysis::report
