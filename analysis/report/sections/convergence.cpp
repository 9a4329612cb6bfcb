// How soon each search came near its best.
#include "analysis/report/convergence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/score.hpp"

namespace portune::analysis::report {
namespace {

constexpr double near_best = 0.05;
/// Longer searches get a logarithmic axis, since most of their progress comes early.
constexpr double longest_linear = 50;

struct Search {
  ClassId device_class = 0;
  Convergence convergence;
};

void draw(Chart& chart, const Search& search, const std::string& label, const Goal& goal) {
  const auto& [improvements, tried] = search.convergence;
  const double best = improvements.back().value;
  const Pen pen = Pen::series(search.device_class);
  std::vector<Point> points;
  for (const Improvement& improvement : improvements) {
    const Point point{static_cast<double>(improvement.tried), efficiency(improvement.value, best)};
    // Marks for slight improvements would only hide each other.
    if (points.empty() || point.y > points.back().y + near_best || point.y == 1) {
      chart.mark(point, pen,
                 fmt::format("{}: {} after {}", label,
                             metric_text(goal.objective(), goal.oriented(improvement.value)),
                             count_text(improvement.tried)));
    }
    points.push_back(point);
  }
  points.push_back({static_cast<double>(tried), 1});
  chart.steps(points, pen);
}

/// Empty unless a search tried several configurations, and found a valid one.
Markup problem_chart(const Survey& survey, const ProblemSurvey& problem) {
  std::vector<Search> searches;
  double longest = 0;
  std::size_t slowest = 0;
  for (const Standing& standing : problem.standings) {
    const Convergence found =
        convergence(survey.run, problem.id, standing.device_class, standing.goal);
    if (found.tried > 1 && !found.improvements.empty()) {
      searches.push_back({standing.device_class, found});
      longest = std::max(longest, static_cast<double>(found.tried));
      slowest = std::max(slowest, found.tried_until_within(near_best));
    }
  }
  if (searches.empty()) {
    return {};
  }
  const std::string x_title = "configurations tried";
  const Goal& goal = problem.standings.front().goal;
  Chart chart(longest > longest_linear ? Axis::logarithmic(x_title + " (log scale)", {1, longest})
                                       : Axis::linear(x_title, {0, std::max(longest, 5.0)}),
              Axis::percent(goal.is_plain() ? "speed so far, as a share of the best"
                            : goal.maximises()
                                ? fmt::format("so far, as a share of the {}", goal.text())
                                : fmt::format("the {}, over the least so far", goal.text())));
  for (const Search& search : searches) {
    draw(chart, search, survey.labels[search.device_class], goal);
  }
  const std::string gist = fmt::format("{}within {} after {}", searches.size() > 1 ? "all " : "",
                                       percent_text(near_best), counted(slowest, "trial"));
  return chart.figure(problem.name + " " + aside(gist),
                      fmt::format("The convergence of {}: {}", problem.name, gist));
}

}  // namespace

Markup convergence_section(const Survey& survey) {
  Markup charts;
  for (const ProblemSurvey& problem : survey.problems) {
    charts += problem_chart(survey, problem);
  }
  if (charts.empty()) {
    return {};
  }
  Markup legend;
  for (const ClassId device_class : survey.classes) {
    legend += keyed(Pen::series(device_class), survey.labels[device_class]);
  }
  const bool any_imported = std::ranges::any_of(
      survey.run.sessions(), [](const SessionRecord& session) { return session.started == 0; });
  return note(fmt::format("A line that still climbs at its end asks for a larger budget.{}",
                          any_imported ? " Imported results are in the order of their file, which "
                                         "need not be that of a search."
                                       : "")) +
         tag("div.legend", legend) + tag("div.charts", charts);
}

}  // namespace portune::analysis::report
