// What split jobs were predicted to take, against what they took.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/report/split_jobs.hpp"

namespace portune::analysis::report {
namespace {

/// The half-width of the band around the diagonal.
constexpr double close_enough = 0.1;
constexpr std::size_t most_predictions_drawn = 600;
constexpr std::size_t most_jobs_listed = 100;
constexpr std::size_t most_jobs_unfolded = 8;

struct TimePair {
  /// Measured along x, and predicted along y.
  Point times_ms;
  Pen pen;
  std::string subject;

  [[nodiscard]] double ratio() const { return times_ms.x / times_ms.y; }
};

/// Of a job or a part. Nothing is added unless it has both times.
void add_prediction(std::vector<TimePair>& all, const auto& record, const Pen& pen,
                    const std::string& subject) {
  if (is_drawable(record.measured_ms) && is_drawable(record.predicted_ms)) {
    all.push_back({{record.measured_ms, record.predicted_ms}, pen, subject});
  }
}

std::string errors_text(std::span<const TimePair> all) {
  std::vector<double> errors(all.size());
  std::ranges::transform(all, errors.begin(),
                         [](const TimePair& one) { return std::abs(one.ratio() - 1); });
  const auto text = [](double error) { return rounded(100 * error, 2) + '%'; };
  if (all.size() == 1) {
    return "off by " + text(errors.front());
  }
  return fmt::format("{}, off by a median of {} and at most {}", count_text(all.size()),
                     text(median(errors)), text(std::ranges::max(errors)));
}

Markup prediction_chart(const std::string& name, std::span<const TimePair> all) {
  if (all.empty()) {
    return {};
  }
  const std::span drawn = all.last(std::min(all.size(), most_predictions_drawn));
  Interval range{drawn.front().times_ms.x, drawn.front().times_ms.x};
  for (const auto& [times, pen, subject] : drawn) {
    range = {std::min({range.low, times.x, times.y}), std::max({range.high, times.x, times.y})};
  }
  const Axis measured = Axis::logarithmic("measured (ms, log scale)", range);
  Chart chart(measured, Axis::logarithmic("predicted (ms, log scale)", range), Chart::Layout::tall);
  const auto [low, high] = measured.range();
  constexpr double over = 1 + close_enough;
  constexpr double under = 1 - close_enough;
  chart.area(std::vector<Point>{{low, low},
                                {low * over, low},
                                {high, high / over},
                                {high, high},
                                {high * under, high},
                                {low, low / under}},
             Pen::guide());
  chart.line(std::vector<Point>{{low, low}, {high, high}}, Pen::guide());
  for (const TimePair& one : drawn) {
    chart.mark(one.times_ms, one.pen,
               fmt::format("{}: predicted {}, measured {}", one.subject, time_text(one.times_ms.y),
                           time_text(one.times_ms.x)));
  }
  const std::string gist =
      errors_text(all) +
      (drawn.size() < all.size() ? fmt::format("; the last {} are drawn", drawn.size()) : "");
  return chart.figure(name + " " + aside(gist),
                      fmt::format("{}, predicted against measured: {}", name, gist));
}

Markup job_row(const Survey& survey, const SplitRecord& job) {
  const auto time_cell = [](double time_ms) {
    return tag("td.number", is_drawable(time_ms) ? time_text(time_ms) : "–");
  };
  const bool has_both = is_drawable(job.predicted_ms) && is_drawable(job.measured_ms);
  std::string story = "from " + job.basis;
  if (job.rebalances > 0) {
    story += ", rebalanced " + counted(job.rebalances, "time");
  }
  const ProblemRecord& problem = survey.run.problems()[job.problem];
  return tag(
      "tr", row_heading(problem.name + aside(moment_text(job.started))) +
                time_cell(job.predicted_ms) + time_cell(job.measured_ms) +
                tag("td.number", has_both ? change_text(job.measured_ms / job.predicted_ms) : "–") +
                tag("td.number", count_text(nodes_used(job))) +
                tag("td", shares_text(survey, job) + aside(story)));
}

Markup job_listing(const Survey& survey) {
  const std::span jobs(survey.run.splits());
  const std::size_t shown = std::min(jobs.size(), most_jobs_listed);
  Markup rows;
  for (std::size_t i = 1; i <= shown; ++i) {
    rows += job_row(survey, jobs[jobs.size() - i]);
  }
  return fold("Jobs",
              shown < jobs.size() ? fmt::format("the last {} of {}", shown, count_text(jobs.size()))
                                  : count_text(shown),
              table(column("Job") + number_column("Predicted") + number_column("Measured") +
                        number_column("Off by") + number_column("Nodes") + column("Shares"),
                    rows),
              jobs.size() <= most_jobs_unfolded);
}

}  // namespace

Markup splits_section(const Survey& survey) {
  if (survey.run.splits().empty()) {
    return {};
  }
  std::vector<TimePair> jobs;
  std::vector<TimePair> parts;
  std::set<ClassId> classes;
  for (const SplitRecord& job : survey.run.splits()) {
    const std::string& name = survey.run.problems()[job.problem].name;
    add_prediction(jobs, job, Pen::guide(), name);
    for (const PartRecord& part : job.parts) {
      if (part.slices > 0) {
        const ClassId id = *classes.insert(survey.run.class_of(part.device)).first;
        add_prediction(parts, part, Pen::series(id), name + " on " + survey.labels[id]);
      }
    }
  }
  Markup legend = keyed(Pen::guide(), "a whole job");
  for (const ClassId id : classes) {
    legend += keyed(Pen::series(id), survey.labels[id]);
  }
  return note(fmt::format("A mark on the diagonal took the time that was predicted, and one in the "
                          "band was within {}. A part's time is what its device spent computing.",
                          percent_text(close_enough))) +
         tag("div.legend", legend) +
         tag("div.charts.wide", prediction_chart("Jobs", jobs) + prediction_chart("Parts", parts)) +
         job_listing(survey);
}

}  // namespace portune::analysis::report
