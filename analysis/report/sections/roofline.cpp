// Each winner's rate of arithmetic, against what its class's bandwidth and peak allow.
#include "analysis/report/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t most_labelled = 3;
constexpr std::size_t most_winners_unfolded = 8;

Pen memory_pen() { return Pen::guide(); }
Pen cache_pen() { return Pen::series(2); }
Pen winner_pen(const Attainment& attainment) { return Pen::series(attainment.is_counted ? 1 : 0); }

struct PlacedWinner {
  std::string problem;
  Attainment attainment;

  [[nodiscard]] Point point() const { return {attainment.intensity, attainment.rate}; }
};

/// The winners of one class.
class RooflineView {
 public:
  RooflineView(std::string label, std::optional<Roof> roof, std::vector<PlacedWinner> winners)
      : m_label(std::move(label)), m_roof(roof), m_winners(std::move(winners)) {}

  [[nodiscard]] Markup figure() const {
    const auto [x, y] = axes();
    Chart chart(x, y, Chart::Layout::tall);
    std::string gist = "not probed";
    if (m_roof) {
      const auto draw = [&, across = x.range(), floor = y.range().low](double bandwidth,
                                                                       const Pen& pen) {
        const double start = std::max(across.low, floor / bandwidth);
        chart.line(std::vector<Point>{{start, start * bandwidth},
                                      {m_roof->peak / bandwidth, m_roof->peak},
                                      {across.high, m_roof->peak}},
                   pen);
      };
      if (m_roof->cache_bandwidth) {
        draw(*m_roof->cache_bandwidth, cache_pen());
      }
      draw(m_roof->bandwidth, memory_pen());
      gist = fmt::format("{} GB/s, {} GFLOP/s", rounded(m_roof->bandwidth), rounded(m_roof->peak));
    }
    for (const PlacedWinner& winner : m_winners) {
      chart.mark(
          winner.point(), winner_pen(winner.attainment),
          fmt::format("{}: {} Gop/s at {} for each byte", winner.problem,
                      rounded(winner.attainment.rate), rounded(winner.attainment.intensity)));
      if (m_winners.size() <= most_labelled) {
        chart.label(winner.point(), abridged(winner.problem, 24));
      }
    }
    return chart.figure(m_label + " " + aside(gist),
                        fmt::format("The roofline of {}: {}", m_label, gist));
  }

  [[nodiscard]] Markup listing(bool open) const {
    Markup rows;
    for (const auto& [problem, attainment] : m_winners) {
      Markup share = "no roof";
      if (m_roof) {
        const double ratio = attainment.rate / m_roof->at(attainment.intensity);
        share = bar(std::min(ratio, 1.0), rounded(100 * ratio, 2) + '%') +
                (attainment.intensity < m_roof->ridge() ? " of the bandwidth" : " of the peak");
      }
      rows += tag("tr", row_heading(problem) + tag("td.number", rounded(attainment.intensity)) +
                            tag("td.number", rounded(attainment.rate)) + tag("td", share));
    }
    return fold(m_label, counted(m_winners.size(), "winner"),
                table(column("Problem") + number_column("Operations for each byte") +
                          number_column("Gop/s") + column("Share of the roof"),
                      rows),
                open);
  }

 private:
  /// They hold the winners and the roof's corners, with some room around them.
  [[nodiscard]] std::pair<Axis, Axis> axes() const {
    constexpr double room = 1.3;
    std::vector<Point> points(m_winners.size());
    std::ranges::transform(m_winners, points.begin(), &PlacedWinner::point);
    if (m_roof) {
      const double faster = m_roof->cache_bandwidth.value_or(m_roof->bandwidth);
      points.push_back({m_roof->peak / faster, m_roof->peak});
      points.push_back({m_roof->ridge(), m_roof->peak / 2});
    }
    const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
    const auto [bottom, top] = std::ranges::minmax(points, {}, &Point::y);
    return {
        Axis::logarithmic("operations for each byte (log scale)", {left.x / room, right.x * room}),
        Axis::logarithmic("Gop/s (log scale)", {bottom.y / room, top.y * room})};
  }

  std::string m_label;
  std::optional<Roof> m_roof;
  std::vector<PlacedWinner> m_winners;
};

/// Empty if there are no such problems.
Markup missing_work_note(std::span<const std::string> problems) {
  if (problems.empty()) {
    return {};
  }
  return note(fmt::format("The operations and bytes of {} are neither declared nor counted. ",
                          listed(problems)) +
              tag("code", "portune tune --counters") + " counts them.");
}

Markup roofline_legend(bool has_roof, bool has_counted) {
  Markup legend = keyed(winner_pen({}), "a winner, by its declared work");
  if (has_counted) {
    legend += keyed(winner_pen({.is_counted = true}), "by Oclgrind's counts");
  }
  if (has_roof) {
    legend += keyed(memory_pen(), "the roof of memory") + keyed(cache_pen(), "that of the cache");
  }
  return tag("div.legend", legend);
}

}  // namespace

Markup roofline_section(const Survey& survey) {
  std::map<ClassId, std::vector<PlacedWinner>> winners;
  std::vector<std::string> without_work;
  std::size_t count = 0;
  bool has_counted = false;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      if (const std::optional<Attainment> attainment = attainment_of(survey.run, standing)) {
        winners[standing.device_class].push_back({problem.name, *attainment});
        has_counted = has_counted || attainment->is_counted;
        ++count;
      } else if (standing.winner && std::ranges::count(without_work, problem.name) == 0) {
        without_work.push_back(problem.name);
      }
    }
  }
  if (winners.empty()) {
    return survey.run.probes().empty() ? Markup() : missing_work_note(without_work);
  }
  Markup charts;
  Markup listings;
  std::vector<std::string> unprobed;
  for (auto& [id, of_class] : winners) {
    const std::optional<Roof> roof = roof_of(survey.run.attributes_of(id));
    if (!roof) {
      unprobed.push_back(survey.labels[id]);
    }
    const RooflineView view(survey.labels[id], roof, std::move(of_class));
    charts += view.figure();
    listings += view.listing(count <= most_winners_unfolded);
  }
  Markup notes = note(
      "A winner under the slope is bound by memory, and one under the flat by arithmetic. It can "
      "pass the roof of memory if its data fit the cache, or if it fuses steps.");
  if (!unprobed.empty()) {
    notes += note(
        fmt::format("There is no roof for {}. Give this report the file of ", listed(unprobed)) +
        tag("code", "portune devices --probe -o probe.h5") + " too.");
  }
  return notes + missing_work_note(without_work) +
         roofline_legend(unprobed.size() < winners.size(), has_counted) +
         tag("div.charts.wide", charts) + listings;
}

}  // namespace portune::analysis::report
