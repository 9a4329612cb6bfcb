// Which parameters matter, what their values do, and the regression tree.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/explanation.hpp"
#include "analysis/history.hpp"
#include "analysis/report/effects.hpp"
#include "analysis/report/page/chart.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

/// Among fewer valid configurations, any parameter can seem to explain everything.
constexpr std::size_t fewest_explained = 10;
/// With more, even the first starts folded.
constexpr std::size_t most_problems_unfolded = 3;
constexpr std::size_t most_parameters_in_gist = 3;
constexpr std::size_t most_effect_charts = 6;
/// Of the variance. A parameter that explains less gets no chart.
constexpr double least_share_charted = 0.01;
/// A parameter with more values gets lines alone.
constexpr std::size_t most_values_marked = 16;
/// The share that gets the strongest shade.
constexpr double hottest_share = 0.5;

Pen median_pen() { return Pen::series(0); }
Pen best_pen() { return Pen::series(1); }

struct ParameterEffects {
  Influence influence;
  std::vector<Effect> effects;
};

/// One for all the charts, so that their slopes can be compared.
Axis time_axis(std::span<const ParameterEffects> parameters) {
  Interval range{parameters.front().effects.front().best_ms, 0};
  for (const ParameterEffects& parameter : parameters) {
    for (const Effect& effect : parameter.effects) {
      range = {std::min(range.low, effect.best_ms), std::max(range.high, effect.upper_quartile_ms)};
    }
  }
  return range.high > 10 * range.low ? Axis::logarithmic("time (ms, log scale)", range)
                                     : Axis::linear("time (ms)", {0, range.high});
}

Markup effect_chart(const ParameterEffects& parameter, const Axis& time) {
  const auto& [influence, effects] = parameter;
  std::vector<std::string> labels;
  std::vector<Point> medians;
  std::vector<Point> bests;
  std::vector<Point> middle_half;
  for (const Effect& effect : effects) {
    const auto x = static_cast<double>(labels.size());
    labels.push_back(portune::to_text(effect.value));
    medians.push_back({x, effect.median_ms});
    bests.push_back({x, effect.best_ms});
    middle_half.insert(middle_half.begin(), {x, effect.lower_quartile_ms});
    middle_half.push_back({x, effect.upper_quartile_ms});
  }
  Chart chart(Axis::categories("", labels), time);
  chart.area(middle_half, median_pen());
  chart.line(medians, median_pen());
  chart.line(bests, best_pen());
  for (std::size_t i = 0; i < effects.size() && effects.size() <= most_values_marked; ++i) {
    chart.mark(medians[i], median_pen(),
               fmt::format("{}: {}, median of {}", labels[i], time_text(effects[i].median_ms),
                           count_text(effects[i].count)));
    chart.mark(bests[i], best_pen(),
               fmt::format("{}: {} at best", labels[i], time_text(effects[i].best_ms)));
  }
  return chart.figure(
      influence.parameter + " " + aside("explains " + percent_text(influence.share)),
      "Time by the value of " + influence.parameter);
}

Markup effect_charts(const Run& run, const Explanation& explanation) {
  const std::vector<std::string>& names = run.problems()[explanation.problem].parameters;
  const std::vector<Row> rows = current_rows(run, explanation.problem, explanation.device_class);
  const std::span influences(explanation.influences);
  std::vector<ParameterEffects> charted;
  for (const Influence& influence :
       influences.first(std::min(influences.size(), most_effect_charts))) {
    const auto parameter =
        static_cast<std::size_t>(std::ranges::find(names, influence.parameter) - names.begin());
    if (const std::vector<Effect> found = effects(run, rows, parameter);
        found.size() > 1 && influence.share >= least_share_charted) {
      charted.push_back({influence, found});
    }
  }
  if (charted.empty()) {
    return {};
  }
  const Axis time = time_axis(charted);
  Markup charts;
  for (const ParameterEffects& parameter : charted) {
    charts += effect_chart(parameter, time);
  }
  return tag("div.legend", keyed(median_pen(), "median, and the middle half of configurations") +
                               keyed(best_pen(), "best")) +
         tag("div.charts", charts);
}

Markup branch(const Subspace& subspace, bool is_best) {
  const Markup condition =
      tag("code", subspace.path.empty() ? "all" : to_text(subspace.path.back()));
  return tag("span.branch", {{"style", fmt::format("--depth:{}", subspace.path.size())}},
             is_best ? condition + tag("b.good", " ★\u00A0fastest") : condition);
}

Markup tree(const Explanation& explanation) {
  const double slowest_ms = std::ranges::max(explanation.subspaces, {}, &Subspace::typical).typical;
  Markup rows;
  for (const Subspace& subspace : explanation.subspaces) {
    const bool is_best = &subspace == &explanation.subspaces[explanation.best];
    rows +=
        tag("tr",
            row_heading(branch(subspace, is_best)) + tag("td.number", count_text(subspace.count)) +
                tag("td.number", rounded(subspace.least)) +
                tag("td.number", bar(subspace.typical / slowest_ms, rounded(subspace.typical))));
  }
  const double explained = explanation.error->explained;
  return tag("div.tree", table(column("Regression tree") + number_column("Count") +
                                   number_column("Best (ms)") + number_column("Typical (ms)"),
                               rows)) +
         note(fmt::format("On results that it was not grown from, this tree explains {} of the "
                          "variance{}.",
                          explained > 0 ? percent_text(explained) : "none",
                          explained < 0.5 ? ", so take it as a hint" : ""));
}

/// The parameters by their share on all classes together, the most telling first.
std::vector<std::string> ranked_parameters(std::span<const Explanation> explanations) {
  std::map<std::string, double> totals;
  std::vector<std::string> names;
  for (const Explanation& explanation : explanations) {
    for (const auto& [parameter, share] : explanation.influences) {
      if (!totals.contains(parameter)) {
        names.push_back(parameter);
      }
      totals[parameter] += share;
    }
  }
  std::ranges::stable_sort(names, std::greater(),
                           [&](const std::string& name) { return totals.at(name); });
  return names;
}

Markup influence_map(const Survey& survey, std::span<const Explanation> explanations,
                     std::span<const std::string> parameters) {
  Markup columns = column("Parameter");
  for (const Explanation& explanation : explanations) {
    columns += column(survey.labels[explanation.device_class]);
  }
  Markup rows;
  for (const std::string& parameter : parameters) {
    Markup cells = row_heading(parameter);
    for (const Explanation& explanation : explanations) {
      const auto found =
          std::ranges::find(explanation.influences, parameter, &Influence::parameter);
      cells += found == explanation.influences.end()
                   ? blank_cell("fixed")
                   : heat_cell(found->share / hottest_share, percent_text(found->share));
    }
    rows += tag("tr", cells);
  }
  return heat_map("Share of the variance in time that each explains" +
                      heat_key("0%", percent_text(hottest_share) + " or more"),
                  columns, rows);
}

/// Empty unless some class has enough times, and they vary.
Markup problem_fold(const Survey& survey, const ProblemSurvey& problem, bool open) {
  std::vector<Explanation> explanations;
  for (const Standing& standing : problem.standings) {
    if (Explanation explanation = explain(survey.run, problem.id, standing.device_class);
        explanation.error && !explanation.influences.empty() &&
        explanation.subspaces.front().count >= fewest_explained) {
      explanations.push_back(std::move(explanation));
    }
  }
  if (explanations.empty()) {
    return {};
  }
  const std::vector<std::string> parameters = ranked_parameters(explanations);
  Markup content = influence_map(survey, explanations, parameters);
  for (const Explanation& explanation : explanations) {
    const std::vector<Criterion>& path = explanation.subspaces[explanation.best].path;
    content += fold(survey.labels[explanation.device_class],
                    path.empty() ? Markup() : "fastest where " + tag("code", to_text(path)),
                    effect_charts(survey.run, explanation) + tree(explanation),
                    &explanation == explanations.data());
  }
  const std::span leaders =
      std::span(parameters).first(std::min(parameters.size(), most_parameters_in_gist));
  return fold(problem.name, "most telling: " + listed(leaders), content, open);
}

}  // namespace

Markup parameters_section(const Survey& survey) {
  Markup folds;
  for (const ProblemSurvey& problem : survey.problems) {
    folds += problem_fold(survey, problem,
                          folds.empty() && survey.problems.size() <= most_problems_unfolded);
  }
  if (folds.empty()) {
    return {};
  }
  return note(
             "These describe the configurations that were tried. A guided search tries mostly fast "
             "ones; for a picture of the whole space, tune with the random strategy.") +
         folds;
}

}  // namespace portune::analysis::report
