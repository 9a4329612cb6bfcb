// The fastest correct configuration of each problem on each class.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/history.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

/// With more winners than this, the tables start folded.
constexpr std::size_t most_rows_unfolded = 24;
/// The gain that gets the strongest shade.
constexpr double hottest_gain = 4;

std::string range_text(Interval interval, int digits) {
  return fmt::format("{}–{}", rounded(interval.low, digits), rounded(interval.high, digits));
}

Markup time_cell(const Standing& standing) {
  const std::optional<Interval>& interval = standing.winner->interval_ms;
  return tag("td.number", tag("b", time_text(standing.winner->time_ms)) +
                              (standing.confirmed ? "" : "*") +
                              (interval ? aside(range_text(*interval, 4)) : Markup()));
}

Markup gain_cell(const Standing& standing) {
  if (!standing.gain) {
    return tag("td.number",
               aside(standing.default_status
                         ? fmt::format("default: {}", to_text(*standing.default_status))
                         : "default not tried"));
  }
  const std::optional<Interval>& interval = standing.gain->interval;
  return tag("td.number", factor_text(standing.gain->factor) +
                              (interval ? aside(range_text(*interval, 3)) : Markup()));
}

Markup throughput_cell(const Work& work, const Timing& winner) {
  const double seconds = winner.time_ms / 1e3;
  return tag("td.number",
             prefixed(work.amount / seconds) +
                 (work.bytes > 0 ? aside(prefixed(work.bytes / seconds) + "B/s") : Markup()));
}

Markup winners_table(const Survey& survey, const ProblemSurvey& problem) {
  const ProblemRecord& record = survey.run.problems()[problem.id];
  const Values& usual = latest_session(survey.run, problem.id).default_configuration;
  Markup rows;
  for (const Standing& standing : problem.standings) {
    Markup cells = row_heading(survey.labels[standing.device_class]);
    if (const std::optional<Timing>& winner = standing.winner) {
      cells += time_cell(standing);
      cells += usual.empty() ? Markup() : gain_cell(standing);
      cells += record.work ? throughput_cell(*record.work, *winner) : Markup();
      cells +=
          tag("td", configuration(record.parameters, survey.run.configuration(winner->row), usual));
    } else {
      const int others = 2 + (usual.empty() ? 0 : 1) + (record.work ? 1 : 0);
      cells += tag("td", {{"colspan", std::to_string(others)}},
                   tag("b.alarm", "✕ No valid result") + " among " +
                       counted(tried(standing), "configuration"));
    }
    rows += tag("tr", cells);
  }
  return table(
      column("Device class") + number_column("Time") +
          (usual.empty() ? Markup() : number_column("Gain")) +
          (record.work ? number_column("Throughput" + aside(record.work->unit + "/s")) : Markup()) +
          column("Configuration"),
      rows);
}

std::string gist_of(const Survey& survey, const ProblemSurvey& problem) {
  const Standing* fastest = nullptr;
  for (const Standing& standing : problem.standings) {
    if (standing.winner &&
        (fastest == nullptr || standing.winner->time_ms < fastest->winner->time_ms)) {
      fastest = &standing;
    }
  }
  std::string gist = fastest == nullptr
                         ? "no valid result"
                         : fmt::format("{} on {}", time_text(fastest->winner->time_ms),
                                       survey.labels[fastest->device_class]);
  for (const auto& [name, size] : survey.run.problems()[problem.id].sizes) {
    gist += fmt::format(" · {}={}", name, size);
  }
  return gist;
}

Markup gain_map_cell(const ProblemSurvey& problem, ClassId device_class) {
  const auto found = std::ranges::find(problem.standings, device_class, &Standing::device_class);
  if (found == problem.standings.end() || tried(*found) == 0) {
    return blank_cell("not run");
  }
  if (!found->gain) {
    return blank_cell(found->winner ? Markup("no default") : tag("b.alarm", "✕ failed"));
  }
  return heat_cell(std::log(found->gain->factor) / std::log(hottest_gain),
                   factor_text(found->gain->factor));
}

bool any_standing(const Survey& survey, bool (*holds)(const Standing&)) {
  return std::ranges::any_of(survey.problems, [&](const ProblemSurvey& problem) {
    return std::ranges::any_of(problem.standings, holds);
  });
}

/// Empty if no gain is known.
Markup gain_map(const Survey& survey) {
  if (!any_standing(survey, [](const Standing& any) { return any.gain.has_value(); })) {
    return {};
  }
  Markup columns = column("Problem");
  for (const ClassId device_class : survey.classes) {
    columns += column(survey.labels[device_class]);
  }
  Markup rows;
  for (const ProblemSurvey& problem : survey.problems) {
    Markup cells = row_heading(problem.name);
    for (const ClassId device_class : survey.classes) {
      cells += gain_map_cell(problem, device_class);
    }
    rows += tag("tr", cells);
  }
  const Markup key = heat_key("1×", fmt::format("{}× or more", hottest_gain));
  return heat_map("Gain over the default configuration" + key, columns, rows);
}

/// Explains the signs that the tables use.
Markup footnote(const Survey& survey) {
  Markup text;
  if (any_standing(survey, [](const Standing& any) { return any.winner && !any.confirmed; })) {
    text += "* Not confirmed in a final round. ";
  }
  if (any_standing(survey,
                   [](const Standing& any) { return any.winner && any.winner->interval_ms; })) {
    text += "A range is a 95% interval, or the extremes of fewer than six timings. ";
  }
  if (any_standing(survey, [](const Standing& any) { return any.gain.has_value(); })) {
    text += "Settings in bold differ from the default.";
  }
  return text.empty() ? Markup() : note(text);
}

}  // namespace

Markup winners_section(const Survey& survey) {
  std::size_t count = 0;
  for (const ProblemSurvey& problem : survey.problems) {
    count += problem.standings.size();
  }
  if (count == 0) {
    return {};
  }
  const bool is_short = count <= most_rows_unfolded || survey.problems.size() == 1;
  Markup tables;
  for (const ProblemSurvey& problem : survey.problems) {
    tables +=
        fold(problem.name, gist_of(survey, problem), winners_table(survey, problem), is_short);
  }
  return (is_short ? Markup() : gain_map(survey)) + tables + footnote(survey);
}

}  // namespace portune::analysis::report
