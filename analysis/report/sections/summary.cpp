// What needs attention, and then the headline figures.
#include <fmt/core.h>

#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/findings.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

Markup tile(const std::string& figure, const std::string& name, const Markup& detail) {
  return tag("div", tag("b", figure) + name + aside(detail));
}

Markup gain_tile(const std::optional<MeanGain>& gain) {
  return gain ? tile(factor_text(gain->factor), "gain over the default",
                     gain->count == 1 ? "" : "geometric mean of " + counted(gain->count, "winner"))
              : Markup();
}

Markup portability_tile(const SuiteSummary& suite) {
  const std::optional<SuiteScore>& best = suite.best_single;
  if (!best) {
    return {};
  }
  Markup detail = best->problems == 1
                      ? "of the best single configuration"
                      : "best single configurations, " + counted(best->problems, "problem");
  if (best->failing > 0 && best->without_failing) {
    detail += aside(fmt::format("{} without the {} that cannot run everywhere",
                                percent_text(*best->without_failing), best->failing));
  }
  if (suite.default_configuration) {
    detail += aside(percent_text(suite.default_configuration->value()) + " without tuning");
  }
  return tile(percent_text(best->value()), "portability score", detail);
}

/// Empty where it would only repeat the tile, or the winners' table.
Markup gain_table(const Survey& survey) {
  if (survey.suite.gain_by_class.size() < 2 || survey.problems.size() < 2) {
    return {};
  }
  Markup rows;
  for (const auto& [device_class, gain] : survey.suite.gain_by_class) {
    rows += tag("tr", row_heading(survey.labels[device_class]) +
                          tag("td.number", factor_text(gain.factor)) +
                          tag("td", "geometric mean of " + counted(gain.count, "problem")));
  }
  return table(column("Device class") + number_column("Gain") + column(""), rows);
}

Markup tiles(const Survey& survey) {
  std::vector<double> winners_ms;
  std::size_t pairs = 0;
  std::size_t all_tried = 0;
  std::size_t all_failed = 0;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      ++pairs;
      all_tried += tried(standing);
      all_failed += failed(standing);
      if (standing.winner) {
        winners_ms.push_back(standing.winner->time_ms);
      }
    }
  }
  const Markup winners =
      pairs == 1 && winners_ms.size() == 1
          ? tile(time_text(winners_ms.front()), "winner's time", "")
          : tile(fmt::format("{} of {}", count_text(winners_ms.size()), count_text(pairs)),
                 "searches have a winner", "one for each problem and class");
  return tag("div.tiles", winners + gain_tile(survey.suite.gain) + portability_tile(survey.suite) +
                              tile(count_text(all_tried),
                                   all_tried == 1 ? "configuration tried" : "configurations tried",
                                   count_text(all_failed) + " failed"));
}

}  // namespace

Markup summary_section(const Survey& survey) {
  Markup figures;
  if (!survey.problems.empty()) {
    figures = tiles(survey) + gain_table(survey);
  } else if (survey.run.splits().empty()) {
    figures = note("There are no results.");
  }
  return findings_list(survey) + figures;
}

}  // namespace portune::analysis::report
