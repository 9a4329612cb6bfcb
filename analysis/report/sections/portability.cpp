// Each class's winner on every other class, and the best single configuration for all.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "analysis/inactive.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t most_matrices_unfolded = 3;

Markup efficiency_cell(const std::optional<Efficiency>& efficiency) {
  if (!efficiency) {
    return blank_cell("not run");
  }
  return efficiency->value == 0 ? blank_cell(tag("b.alarm", "✕ fails"))
                                : heat_cell(efficiency->value, percent_text(efficiency->value));
}

Markup score_cell(const std::optional<double>& score) {
  return tag("td.score", score ? bar(*score, percent_text(*score)) : aside("unknown"));
}

Markup class_columns(const Survey& survey, const Markup& corner, std::span<const ClassId> classes) {
  Markup columns = column(corner);
  for (const ClassId device_class : classes) {
    columns += column(survey.labels[device_class]);
  }
  return columns;
}

Markup transfer_row(const Markup& heading, const std::optional<Transfer>& transfer) {
  if (!transfer) {
    return {};
  }
  Markup cells = row_heading(heading);
  for (const std::optional<Efficiency>& efficiency : transfer->efficiencies) {
    cells += efficiency_cell(efficiency);
  }
  return tag("tr", cells + score_cell(transfer->score));
}

Markup efficiency_caption(const Markup& subject) {
  return subject + ": speed as a share of each class's own winner" + heat_key("0%", "100%");
}

Markup matrix(const Survey& survey, const ProblemSurvey& problem) {
  const Portability& portability = problem.portability;
  Markup rows;
  for (std::size_t i = 0; i < portability.classes.size(); ++i) {
    rows += transfer_row(survey.labels[portability.classes[i]], portability.winners[i]);
  }
  rows += transfer_row(tag("i", "Default"), portability.default_configuration);
  rows += transfer_row(tag("b", "Best single"), portability.best_single);
  Markup content = heat_map(
      efficiency_caption("Winners elsewhere"),
      class_columns(survey, "Tuned\u00A0for\u00A0↓ run\u00A0on\u00A0→", portability.classes) +
          column("Score"),
      rows);
  if (portability.best_single) {
    const Values& values = portability.best_single->configuration;
    content += note("Best single: " +
                    configuration(survey.run.problems()[problem.id].parameters, values,
                                  InactiveParameters(survey.run, problem.id).names_in(values)));
  }
  return content;
}

std::string gist_of(const Portability& portability) {
  return portability.best_single ? "the best single configuration scores " +
                                       percent_text(*portability.best_single->score)
                                 : "no configuration is known to work on every class";
}

Markup best_single_row(const Survey& survey, const ProblemSurvey& problem) {
  const Portability& portability = problem.portability;
  Markup cells = row_heading(problem.name);
  if (!portability.best_single) {
    const std::string width = std::to_string(survey.classes.size());
    return tag("tr", cells + tag("td.blank", {{"colspan", width}}, gist_of(portability)));
  }
  for (const ClassId device_class : survey.classes) {
    const auto found = std::ranges::find(portability.classes, device_class);
    const auto position = static_cast<std::size_t>(found - portability.classes.begin());
    cells += efficiency_cell(found == portability.classes.end()
                                 ? std::nullopt
                                 : portability.best_single->efficiencies[position]);
  }
  return tag("tr", cells + score_cell(portability.best_single->score));
}

/// Empty unless some problem `has_portability`.
Markup matrices(const Survey& survey) {
  std::vector<const ProblemSurvey*> problems;
  for (const ProblemSurvey& problem : survey.problems) {
    if (has_portability(problem.standings)) {
      problems.push_back(&problem);
    }
  }
  if (problems.empty()) {
    return {};
  }
  const bool is_short = problems.size() <= most_matrices_unfolded;
  Markup overview;
  Markup folds;
  for (const ProblemSurvey* problem : problems) {
    overview += best_single_row(survey, *problem);
    folds += fold(problem->name, gist_of(problem->portability), matrix(survey, *problem), is_short);
  }
  return note(
             "What it costs to tune on one class and run on another. The score is Pennycook's "
             "performance portability: the harmonic mean of a row, or 0% if it fails anywhere.") +
         (is_short ? folds
                   : heat_map(efficiency_caption("Best single configuration"),
                              class_columns(survey, "Problem", survey.classes) + column("Score"),
                              overview) +
                         fold("Each winner on every class", counted(problems.size(), "problem"),
                              folds, false));
}

Markup speed_row(const Survey& survey, const ProblemSurvey& problem) {
  double least_ms = std::numeric_limits<double>::infinity();
  for (const Standing& standing : problem.standings) {
    least_ms = standing.winner ? std::min(least_ms, standing.winner->time_ms) : least_ms;
  }
  Markup cells = row_heading(problem.name);
  for (const ClassId device_class : survey.classes) {
    const auto found = std::ranges::find(problem.standings, device_class, &Standing::device_class);
    std::optional<Efficiency> share;
    if (found != problem.standings.end() && found->winner) {
      const Timing& winner = *found->winner;
      share = {winner.row, winner.time_ms > least_ms ? least_ms / winner.time_ms : 1};
    } else if (found != problem.standings.end() && is_broken(*found)) {
      share = Efficiency();
    }
    cells += efficiency_cell(share);
  }
  return tag("tr", cells);
}

/// Where there was no choice of configuration, only the classes can be compared.
Markup speed_map(const Survey& survey) {
  Markup rows;
  for (const ProblemSurvey& problem : survey.problems) {
    if (compares_speeds(problem.standings) && !has_portability(problem.standings)) {
      rows += speed_row(survey, problem);
    }
  }
  return rows.empty() ? Markup()
                      : heat_map(
                            "Problems with one configuration: speed as a share of the "
                            "fastest class's" +
                                heat_key("0%", "100%"),
                            class_columns(survey, "Problem", survey.classes), rows);
}

}  // namespace

Markup portability_section(const Survey& survey) { return matrices(survey) + speed_map(survey); }

}  // namespace portune::analysis::report
