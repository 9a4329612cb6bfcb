// The best correct configuration of each problem on each class.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/inactive.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "analysis/stage_times.hpp"
#include "analysis/stored_goals.hpp"
#include "analysis/versions.hpp"

namespace portune::analysis::report {
namespace {

/// With more winners than this, the tables start folded.
constexpr std::size_t most_rows_unfolded = 24;
/// The gain that gets the strongest shade.
constexpr double hottest_gain = 4;

std::string range_text(Interval interval, int digits) {
  return fmt::format("{}–{}", rounded(interval.low, digits), rounded(interval.high, digits));
}

Markup time_cell(const Run& run, const Standing& standing) {
  Markup launches;
  for (const auto& [stage, time_ms] : stage_times(run, standing.winner->row)) {
    launches += aside(stage + ": " + time_text(time_ms));
  }
  const std::optional<Interval>& interval = standing.winner->interval_ms;
  return tag("td.number", tag("b", time_text(standing.winner->time_ms)) +
                              (standing.confirmed ? "" : "*") +
                              (interval ? aside(range_text(*interval, 4)) : Markup()) + launches);
}

Markup gain_cell(const Standing& standing) {
  if (!standing.gain && standing.default_timing) {
    return tag("td.number", aside("unknown"));
  }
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

/// The metrics besides time that any winner has.
std::set<std::string> further_metrics(const ProblemSurvey& problem) {
  std::set<std::string> names;
  for (const Standing& standing : problem.standings) {
    for (const auto& [name, value] : standing.winner ? standing.winner->figures : Figures()) {
      names.insert(name);
    }
  }
  names.erase(metric::time);
  return names;
}

Markup figure_cells(const std::set<std::string>& names, const Figures& figures) {
  Markup cells;
  for (const std::string& name : names) {
    cells += tag("td.number",
                 figures.contains(name) ? Markup(rounded(figures.at(name), 4)) : aside("unknown"));
  }
  return cells;
}

Markup why_no_winner(const Run& run, const Standing& standing) {
  if (tried(standing) == 0) {
    return aside("nothing tried");
  }
  const std::string among = " among " + counted(tried(standing), "configuration");
  const std::optional<Timing>& miss = standing.nearest_miss;
  if (!miss) {
    return tag("b.alarm", failed(standing) < tried(standing) && !standing.goal.is_plain()
                              ? "✕ No result has " + listed(standing.goal.metrics())
                              : "✕ No valid result") +
           among;
  }
  return tag("b.alarm", "✕ Nothing meets the limits") + among +
         aside(
             fmt::format("The nearest misses {}: ", listed(standing.goal.breaches(miss->figures))) +
             configuration(run.problems()[standing.problem].parameters,
                           run.configuration(miss->row),
                           InactiveParameters(run, standing.problem).names_in(miss->row)));
}

Markup winners_table(const Survey& survey, const ProblemSurvey& problem) {
  const ProblemRecord& record = survey.run.problems()[problem.id];
  const Values& usual = latest_session(survey.run, problem.id).default_configuration;
  const InactiveParameters inactive(survey.run, problem.id);
  const std::set<std::string> further = further_metrics(problem);
  Markup further_columns;
  for (const std::string& name : further) {
    further_columns += number_column(name);
  }
  Markup rows;
  for (const Standing& standing : problem.standings) {
    Markup cells = row_heading(survey.labels[standing.device_class]);
    if (const std::optional<Timing>& winner = standing.winner) {
      cells += time_cell(survey.run, standing) + figure_cells(further, winner->figures);
      cells += usual.empty() ? Markup() : gain_cell(standing);
      cells += record.work ? throughput_cell(*record.work, *winner) : Markup();
      cells += tag("td", configuration(record.parameters, survey.run.configuration(winner->row),
                                       inactive.names_in(winner->row), usual) +
                             (standing.how_to_apply ? aside(*standing.how_to_apply) : Markup()));
    } else {
      const std::size_t others =
          2 + further.size() + (usual.empty() ? 0 : 1) + (record.work ? 1 : 0);
      cells +=
          tag("td", {{"colspan", std::to_string(others)}}, why_no_winner(survey.run, standing));
    }
    rows += tag("tr", cells);
  }
  return table(
      column("Device class") + number_column("Time") + further_columns +
          (usual.empty() ? Markup() : number_column("Gain")) +
          (record.work ? number_column("Throughput" + aside(record.work->unit + "/s")) : Markup()) +
          column("Configuration"),
      rows);
}

std::string gist_of(const Survey& survey, const ProblemSurvey& problem) {
  const Goal goal = latest_goal(survey.run, problem.id);
  const std::string& objective = goal.objective();
  const Standing* best = nullptr;
  std::size_t all_tried = 0;
  for (const Standing& standing : problem.standings) {
    all_tried += tried(standing);
    if (standing.winner && (best == nullptr || goal.score_of(standing.winner->figures) <
                                                   goal.score_of(best->winner->figures))) {
      best = &standing;
    }
  }
  std::string gist = goal.is_plain() ? "" : goal.text() + " · ";
  if (best != nullptr) {
    const double value = best->winner->figures.at(objective);
    gist +=
        fmt::format("{} on {}", metric_text(objective, value), survey.labels[best->device_class]);
  } else if (all_tried == 0) {
    gist += "nothing tried";
  } else {
    gist += goal.is_plain() ? "no valid result" : "no winner";
  }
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
