// What time can be traded for energy: the Pareto front of each problem on each class.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/front.hpp"
#include "analysis/inactive.hpp"
#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/versions.hpp"

namespace portune::analysis::report {
namespace {

/// Readings beyond this multiple of the front's far ends would squeeze it into a corner.
constexpr double reach = 1.5;
constexpr std::size_t most_marks = 200;
constexpr std::size_t most_of_front_unfolded = 8;

Pen front_pen() { return Pen::series(0); }
Pen other_pen() { return Pen::series(1); }
Pen limit_pen() { return Pen::alarm(); }

Point point_of(const Timing& timing) { return {timing.time_ms, timing.figures.at(metric::energy)}; }

/// One problem on one class.
class TradeOff {
 public:
  TradeOff(const Run& run, const Standing& standing)
      : m_run(run),
        m_standing(standing),
        m_parameters(run.problems()[standing.problem].parameters),
        m_inactive(run, standing.problem),
        m_front(pareto_front(standing.metered)),
        m_others(others_in_view()) {}

  [[nodiscard]] Markup figure(const std::string& name) const {
    const auto [times, energies] = extent();
    Chart chart(Axis::linear("time (ms)", times), Axis::linear("energy of a run (J)", energies));
    draw_limits(chart);
    for (const Timing& timing : m_others) {
      chart.mark(point_of(timing), other_pen(), tip(timing));
    }
    std::vector<Point> corners;
    for (const Timing& timing : m_front) {
      chart.mark(corners.emplace_back(point_of(timing)), front_pen(), tip(timing));
    }
    chart.steps(corners, front_pen());
    if (const Timing* const winner = metered_winner()) {
      chart.label(point_of(*winner), "winner");
    }
    const std::size_t hidden = m_standing.metered.size() - m_front.size() - m_others.size();
    const std::string gist = fmt::format(
        "{} of {} on the front{}", count_text(m_front.size()),
        counted(m_standing.metered.size(), "reading"),
        hidden > 0 ? fmt::format("; {} further off not shown", count_text(hidden)) : "");
    return chart.figure(name + " " + aside(gist),
                        fmt::format("Time and energy of {}: {}", name, gist));
  }

  [[nodiscard]] Markup listing(const std::string& name) const {
    const Values& usual = latest_session(m_run, m_standing.problem).default_configuration;
    Markup rows;
    for (const Timing& timing : m_front) {
      const std::vector<std::string> breaches = m_standing.goal.breaches(timing.figures);
      rows += tag(
          "tr",
          row_heading(quantity_text(metric::time, timing.time_ms)) +
              tag("td.number", quantity_text(metric::energy, point_of(timing).y)) +
              tag("td", configuration(m_parameters, m_run.configuration(timing.row),
                                      m_inactive.names_in(timing.row), usual) +
                            (breaches.empty() ? Markup() : aside("misses " + listed(breaches)))));
    }
    return fold(name, "the front",
                table(column("Time") + number_column("Energy") + column("Configuration"), rows),
                m_front.size() <= most_of_front_unfolded);
  }

 private:
  [[nodiscard]] const Timing* metered_winner() const {
    const std::optional<Timing>& winner = m_standing.winner;
    return winner && winner->figures.contains(metric::energy) ? &*winner : nullptr;
  }

  /// Those off the front that are nearest to it.
  [[nodiscard]] std::vector<Timing> others_in_view() const {
    const auto remoteness = [&](const Timing& timing) {
      return std::max(timing.time_ms / m_front.back().time_ms,
                      point_of(timing).y / point_of(m_front.front()).y);
    };
    const Timing* const winner = metered_winner();
    std::vector<Timing> others;
    std::ranges::copy_if(m_standing.metered, std::back_inserter(others), [&](const Timing& timing) {
      return (remoteness(timing) <= reach || (winner != nullptr && timing.row == winner->row)) &&
             std::ranges::count(m_front, timing.row, &Timing::row) == 0;
    });
    std::ranges::sort(others, {}, remoteness);
    others.resize(std::min(others.size(), most_marks));
    return others;
  }

  /// Of the times and the energies to be drawn. A limit that nothing meets is among them.
  [[nodiscard]] std::pair<Interval, Interval> extent() const {
    Interval times{m_front.front().time_ms, m_front.back().time_ms};
    Interval energies{point_of(m_front.back()).y, point_of(m_front.front()).y};
    for (const Timing& timing : m_others) {
      times.high = std::max(times.high, timing.time_ms);
      energies.high = std::max(energies.high, point_of(timing).y);
    }
    for (const Limit& limit : m_standing.goal.limits()) {
      if (limit.metric == metric::time || limit.metric == metric::energy) {
        Interval& range = limit.metric == metric::time ? times : energies;
        range.low = std::min(range.low, limit.bound);
      }
    }
    return {times, energies};
  }

  void draw_limits(Chart& chart) const {
    // An axis keeps what lies beyond its ends at them.
    constexpr double far = std::numeric_limits<double>::infinity();
    const auto [times, energies] = extent();
    for (const Limit& limit : m_standing.goal.limits()) {
      const double bound = limit.bound;
      if (limit.metric == metric::time && bound <= times.high) {
        chart.line(std::vector<Point>{{bound, -far}, {bound, far}}, limit_pen());
      } else if (limit.metric == metric::energy && bound <= energies.high) {
        chart.line(std::vector<Point>{{-far, bound}, {far, bound}}, limit_pen());
      }
    }
  }

  [[nodiscard]] std::string tip(const Timing& timing) const {
    return fmt::format("{}: {}", figures_text(timing.figures), m_inactive.active_text(timing.row));
  }

  const Run& m_run;
  const Standing& m_standing;
  const std::vector<std::string>& m_parameters;
  InactiveParameters m_inactive;
  std::vector<Timing> m_front;
  std::vector<Timing> m_others;
};

}  // namespace

Markup energy_section(const Survey& survey) {
  Markup charts;
  Markup listings;
  bool any_limit = false;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      if (standing.metered.size() > 1) {
        const TradeOff trade_off(survey.run, standing);
        const std::string name = problem.name + " on " + survey.labels[standing.device_class];
        charts += trade_off.figure(name);
        listings += trade_off.listing(name);
        any_limit = any_limit || !standing.goal.limits().empty();
      }
    }
  }
  if (charts.empty()) {
    return {};
  }
  return note(fmt::format("Nothing that was read is both faster and thriftier than a configuration "
                          "on the front.{}",
                          any_limit ? " A line across a chart is a limit." : "")) +
         tag("div.legend", keyed(front_pen(), "on the front") + keyed(other_pen(), "behind it")) +
         tag("div.charts", charts) + listings;
}

}  // namespace portune::analysis::report
