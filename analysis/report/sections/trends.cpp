// Winners' times, or other objectives, from night to night, with regressions marked.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/report/nights.hpp"
#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t most_charts_unfolded = 6;
constexpr std::size_t most_regressions_listed = 30;
/// A y axis spans at least this share of its middle each way, so that noise does not look dramatic.
constexpr double least_margin = 0.05;

double plotted_value(const Sighting& sighting) {
  return sighting.attained.value_or(sighting.winner.time_ms);
}

Interval interval_of(const Sighting& sighting) {
  const Interval none{plotted_value(sighting), plotted_value(sighting)};
  return sighting.attained ? none : sighting.winner.interval_ms.value_or(none);
}

/// Those that had the same objective as the last one that met its goal. If none did, their times
/// are shown.
std::vector<Sighting> comparable_sightings(const Track& track) {
  std::vector<Sighting> all = track.sightings;
  std::erase_if(all, [](const Sighting& any) { return !any.goal.is_plain() && !any.attained; });
  if (all.empty()) {
    return track.sightings;
  }
  std::erase_if(all, [objective = all.back().goal.objective()](const Sighting& any) {
    return any.goal.objective() != objective;
  });
  return all;
}

std::string metric_of(const Sighting& sighting) {
  return sighting.attained ? sighting.goal.objective() : metric::time;
}

/// One night's wide interval must not flatten the line, so only the values themselves count.
Axis value_axis(std::span<const Sighting> sightings) {
  const auto [least, greatest] = std::ranges::minmax_element(sightings, {}, plotted_value);
  const std::string name = metric_of(sightings.back());
  const std::map<std::string, std::string> titles{{metric::time, "time (ms)"},
                                                  {metric::energy, "energy of a run (J)"}};
  return Axis::linear(
      titles.contains(name) ? titles.at(name) : name,
      {plotted_value(*least) - std::abs(plotted_value(*least)) * least_margin,
       plotted_value(*greatest) + std::abs(plotted_value(*greatest)) * least_margin});
}

class TrendChart {
 public:
  /// `dates` has one for each night.
  TrendChart(const Track& track, std::span<const double> dates)
      : m_track(track),
        m_dates(dates),
        m_shown(comparable_sightings(track)),
        m_chart(Axis::dates({dates.front(), dates.back()}), value_axis(m_shown)) {
    // The line breaks where a night is missing, or cannot be compared with the one before.
    const std::span all(m_shown);
    for (std::size_t begin = 0, end = 1; end <= all.size(); ++end) {
      if (end == all.size() || all[end].night != all[end - 1].night + 1 || !all[end].slowdown) {
        draw_stretch(all.subspan(begin, end - begin));
        begin = end;
      }
    }
    for (const Sighting& sighting : all) {
      draw_event(sighting);
    }
  }

  [[nodiscard]] Markup figure() const {
    const Sighting& last = m_shown.back();
    std::string ending = fmt::format("{} on {}", value_text(last), date_text(m_dates[last.night]));
    if (m_track.has_drifted()) {
      const auto& [origin, latest] = *m_track.drift;
      ending += fmt::format(", {} since {}", change_text(latest.slowdown->ratio),
                            date_text(m_dates[m_track.sightings[origin].night]));
    }
    return m_chart.figure(m_track.device + " " + aside(ending),
                          fmt::format("The trend of {} on {}, ending at {}", m_track.problem,
                                      m_track.device, ending));
  }

 private:
  [[nodiscard]] Point point_of(const Sighting& sighting) const {
    return {m_dates[sighting.night], plotted_value(sighting)};
  }

  [[nodiscard]] static std::string value_text(const Sighting& sighting) {
    return metric_text(metric_of(sighting), plotted_value(sighting));
  }

  [[nodiscard]] std::string tip_of(const Sighting& sighting) const {
    return fmt::format("{}: {}{}{}", moment_text(m_dates[sighting.night]), value_text(sighting),
                       sighting.changes.empty() ? "" : ". Changed: ", listed(sighting.changes));
  }

  void draw_stretch(std::span<const Sighting> stretch) {
    std::vector<Point> line;
    std::vector<Point> band;
    for (const Sighting& sighting : stretch) {
      line.push_back(point_of(sighting));
      band.insert(band.begin(), {line.back().x, interval_of(sighting).low});
      band.push_back({line.back().x, interval_of(sighting).high});
    }
    m_chart.area(band, Pen::series(0));
    m_chart.line(line, Pen::series(0));
    m_chart.mark(line.back(), Pen::series(0), tip_of(stretch.back()));
  }

  void draw_event(const Sighting& sighting) {
    if (sighting.looks_slower()) {
      m_chart.mark(point_of(sighting), Pen::alarm(), tip_of(sighting));
      m_chart.label(point_of(sighting), change_text(sighting.slowdown->ratio) +
                                            (sighting.verdict == Verdict::slower ? "" : "?"));
    } else if (!sighting.changes.empty()) {
      m_chart.mark(point_of(sighting), Pen::series(2), tip_of(sighting));
    }
  }

  const Track& m_track;
  std::span<const double> m_dates;
  std::vector<Sighting> m_shown;
  Chart m_chart;
};

Markup sequel_text(Sequel sequel) {
  if (sequel == Sequel::unknown) {
    return "not comparable";
  }
  return sequel == Sequel::recovered ? "recovered" : tag("b.alarm", "still slower");
}

Markup regression_row(const Track& track, std::size_t position, double date) {
  const Sighting& then = track.sightings[position];
  const Interval& interval = *then.slowdown->interval;
  const Markup state = sequel_text(track.sequel(position));
  return tag(
      "tr",
      row_heading(tag("b", track.problem) + aside(track.device)) + tag("td", date_text(date)) +
          tag("td.number",
              change_text(then.slowdown->ratio) +
                  aside(change_text(interval.low) + " to " + change_text(interval.high))) +
          tag("td", state + (then.verdict == Verdict::slower ? Markup() : aside("not rechecked"))) +
          tag("td", then.changes.empty() ? "no known change" : listed(then.changes)));
}

/// Latest first. Empty if there are none.
Markup regressions_table(const Survey& survey, std::span<const double> dates) {
  std::multimap<double, Markup, std::greater<>> by_date;
  for (const Track& track : survey.tracks) {
    for (std::size_t position = 0; position < track.sightings.size(); ++position) {
      if (const Sighting& then = track.sightings[position]; then.looks_slower()) {
        by_date.emplace(dates[then.night], regression_row(track, position, dates[then.night]));
      }
    }
  }
  Markup rows;
  std::size_t count = 0;
  for (const auto& [date, row] : by_date) {
    rows += ++count <= most_regressions_listed ? row : Markup();
  }
  if (count == 0) {
    return {};
  }
  return table(column("Regression") + column("Night") + number_column("Slowdown") + column("Now") +
                   column("What changed"),
               rows) +
         (count > most_regressions_listed
              ? note(fmt::format("The charts mark {} more.", count - most_regressions_listed))
              : Markup());
}

/// The tracks of one problem.
struct Group {
  std::vector<const Track*> tracks;
  std::size_t regressions = 0;
  /// The night of the last of them.
  std::optional<std::size_t> last_regression;
};

/// Of the tracks that have two sightings. Those with the latest regressions come first.
std::vector<Group> groups_of(std::span<const Track> tracks) {
  std::vector<Group> groups;
  for (const Track& track : tracks) {
    if (track.sightings.size() < 2) {
      continue;
    }
    const auto found = std::ranges::find(
        groups, track.problem, [](const Group& group) { return group.tracks.front()->problem; });
    Group& group = found == groups.end() ? groups.emplace_back() : *found;
    group.tracks.push_back(&track);
    for (const Sighting& sighting : track.sightings) {
      if (sighting.looks_slower()) {
        ++group.regressions;
        group.last_regression = std::max(group.last_regression.value_or(0), sighting.night);
      }
    }
  }
  std::ranges::stable_sort(groups, std::greater(), &Group::last_regression);
  return groups;
}

Markup group_fold(const Group& group, std::span<const double> dates, bool is_short) {
  Markup charts;
  for (const Track* track : group.tracks) {
    charts += TrendChart(*track, dates).figure();
  }
  const bool has_drifted = std::ranges::any_of(group.tracks, &Track::has_drifted);
  Markup gist = has_drifted ? tag("b.alarm", "▲ slow drift") : "no regression found";
  if (group.regressions > 0) {
    gist = tag("b.alarm", "▲ " + counted(group.regressions, "regression"));
  }
  return fold(group.tracks.front()->problem, gist, tag("div.charts", charts),
              is_short || has_drifted || group.last_regression == dates.size() - 1);
}

}  // namespace

Markup trends_section(const Survey& survey) {
  const std::vector<Group> groups = groups_of(survey.tracks);
  if (groups.empty()) {
    return survey.nights.size() == 1 ? Markup() : note("Nothing has had a winner on two nights.");
  }
  std::vector<double> dates(survey.nights.size());
  std::ranges::transform(survey.nights, dates.begin(), date_of);
  Markup content =
      note("Each winner is compared with the one before it. The vertical axes do not start at 0.") +
      regressions_table(survey, dates) +
      tag("div.legend", keyed(Pen::series(0), "the winner, with its time's interval") +
                            keyed(Pen::alarm(), "regression (? if not rechecked)") +
                            keyed(Pen::series(2), "source, driver or host changed"));
  for (const Group& group : groups) {
    content += group_fold(group, dates, survey.tracks.size() <= most_charts_unfolded);
  }
  return content;
}

}  // namespace portune::analysis::report
