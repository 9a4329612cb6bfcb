// How the time of a split job falls, and rises again, with the number of nodes.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/report/split_jobs.hpp"

namespace portune::analysis::report {
namespace {

/// Beyond this many nodes both axes are logarithmic, and the prediction is a bare line.
constexpr double most_linear_nodes = 16;
constexpr std::size_t most_jobs_drawn = 200;

Pen predicted_pen() { return Pen::series(0); }
Pen measured_pen() { return Pen::series(1); }

/// Of the last of the jobs that could choose among the most nodes.
std::vector<Point> predicted_curve(std::span<const SplitRecord* const> jobs) {
  std::span<const double> times_ms;
  for (const SplitRecord* job : jobs) {
    if (job->predicted_by_nodes_ms.size() >= times_ms.size()) {
      times_ms = job->predicted_by_nodes_ms;
    }
  }
  std::vector<Point> curve;
  for (double nodes = 1; const double time_ms : times_ms) {
    // Too few nodes may lack the memory.
    if (const Point point{nodes++, time_ms}; is_drawable(time_ms)) {
      curve.push_back(point);
    }
  }
  return curve;
}

Chart scaling_frame(std::span<const Point> points) {
  const double most_nodes = std::ranges::max(points, {}, &Point::x).x;
  const auto [fastest, slowest] = std::ranges::minmax(points, {}, &Point::y);
  if (most_nodes > most_linear_nodes) {
    return {Axis::logarithmic("nodes (log scale)", {1, most_nodes}),
            Axis::logarithmic("time (ms, log scale)", {fastest.y, slowest.y})};
  }
  return {Axis::counting("nodes", most_nodes), Axis::linear("time (ms)", {0, slowest.y})};
}

/// Of the jobs of one version of a problem. Empty unless there is more than one count of nodes.
Markup scaling_chart(const Survey& survey, std::span<const SplitRecord* const> jobs) {
  const std::vector<Point> curve = predicted_curve(jobs);
  std::vector<std::pair<Point, const SplitRecord*>> measured;
  std::vector<Point> all = curve;
  for (const SplitRecord* job : jobs.last(std::min(jobs.size(), most_jobs_drawn))) {
    if (is_drawable(job->measured_ms) && nodes_used(*job) > 0) {
      all.push_back({static_cast<double>(nodes_used(*job)), job->measured_ms});
      measured.emplace_back(all.back(), job);
    }
  }
  if (std::ranges::all_of(all, [&](const Point& point) { return point.x == all.front().x; })) {
    return {};
  }
  const auto nodes_text = [](const Point& point) {
    return counted(static_cast<std::size_t>(point.x), "node");
  };
  Chart chart = scaling_frame(all);
  chart.line(curve, predicted_pen());
  std::string gist = "no prediction";
  if (!curve.empty()) {
    const Point best = std::ranges::min(curve, {}, &Point::y);
    for (const Point& point : curve) {
      if (curve.back().x <= most_linear_nodes || point == best) {
        chart.mark(point, predicted_pen(),
                   fmt::format("predicted on {}: {}", nodes_text(point), time_text(point.y)));
      }
    }
    gist = "predicted to be fastest on " + nodes_text(best);
  }
  for (const auto& [point, job] : measured) {
    chart.mark(point, measured_pen(),
               fmt::format("measured on {}: {} with {}", nodes_text(point), time_text(point.y),
                           shares_text(survey, *job)));
  }
  const ProblemRecord& problem = survey.run.problems()[jobs.front()->problem];
  std::string sizes;
  for (const auto& [name, value] : problem.sizes) {
    sizes += fmt::format("{}={} ", name, value);
  }
  return chart.figure(problem.name + " " + aside(sizes) + " " + aside(gist),
                      fmt::format("The time of {} by nodes: {}", problem.name, gist));
}

}  // namespace

Markup scaling_section(const Survey& survey) {
  std::map<ProblemId, std::vector<const SplitRecord*>> jobs_by_problem;
  for (const SplitRecord& job : survey.run.splits()) {
    jobs_by_problem[job.problem].push_back(&job);
  }
  Markup charts;
  for (const auto& [problem, jobs] : jobs_by_problem) {
    charts += scaling_chart(survey, jobs);
  }
  if (charts.empty()) {
    return jobs_by_problem.empty()
               ? Markup()
               : note("No job had a choice of nodes. Each MPI rank with a device is one.");
  }
  return note(
             "More nodes share the computing, and add halos and reductions. The line is the "
             "prediction of the last job that had the most nodes to choose from.") +
         tag("div.legend", keyed(predicted_pen(), "predicted, with the best split") +
                               keyed(measured_pen(), "a measured job")) +
         tag("div.charts", charts);
}

}  // namespace portune::analysis::report
