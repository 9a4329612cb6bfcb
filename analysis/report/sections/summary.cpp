// What needs attention, and then the headline figures.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/report/nights.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"
#include "core/statistics.hpp"

namespace portune::analysis::report {
namespace {

/// Of findings of one kind. The rest are counted.
constexpr std::size_t most_shown = 5;

Markup finding(Literal selector, const Markup& headline, const Markup& detail) {
  return tag(selector, tag("b", headline) + " " + detail);
}

/// Empty if there are no `details`.
Markup findings(Literal selector, const std::string& headline, std::span<const Markup> details) {
  Markup items;
  for (const Markup& detail : details.first(std::min(details.size(), most_shown))) {
    items += finding(selector, headline, detail);
  }
  if (details.size() > most_shown) {
    items += finding(selector, headline, fmt::format("{} more.", details.size() - most_shown));
  }
  return items;
}

bool is_current(const Survey& survey, const Track& track) {
  return track.observations.back().night + 1 == survey.nights.size();
}

Markup slowdown_text(const Track& track, std::size_t position) {
  const Observation& now = track.observations[position];
  return fmt::format("{} on {} went from {} to {} ({}). {} ", track.problem, track.device,
                     time_text(track.observations[position - 1].winner.time_ms),
                     time_text(now.winner.time_ms), change_text(now.slowdown->ratio),
                     now.changes.empty() ? "Nothing is known to have changed."
                                         : fmt::format("Changed: {}.", listed(now.changes))) +
         tag("a", {{"href", "#trends"}}, "Trends");
}

/// The latest night's, worst first.
std::vector<Markup> slowdowns(const Survey& survey, Verdict verdict) {
  std::multimap<double, Markup, std::greater<>> by_ratio;
  for (const Track& track : survey.tracks) {
    if (const Observation& now = track.observations.back();
        is_current(survey, track) && now.verdict == verdict) {
      by_ratio.emplace(now.slowdown->ratio, slowdown_text(track, track.observations.size() - 1));
    }
  }
  std::vector<Markup> texts;
  for (const auto& [ratio, text] : by_ratio) {
    texts.push_back(text);
  }
  return texts;
}

/// The latest night's.
std::vector<Markup> new_failures(const Survey& survey) {
  std::vector<Markup> texts;
  for (const Track& track : survey.tracks) {
    if (is_current(survey, track)) {
      for (const std::string& failure : track.observations.back().failures) {
        texts.emplace_back(fmt::format("In {} on {}, {}.", track.problem, track.device, failure));
      }
    }
  }
  return texts;
}

std::vector<Markup> lasting_regressions(const Survey& survey) {
  std::vector<Markup> texts;
  for (const Track& track : survey.tracks) {
    for (std::size_t i = 1; is_current(survey, track) && i + 1 < track.observations.size(); ++i) {
      if (const Observation& then = track.observations[i];
          then.verdict == Verdict::slower && track.is_still_slower(i)) {
        texts.push_back(fmt::format("On {}, ", date_text(date_of(survey.nights[then.night]))) +
                        slowdown_text(track, i));
      }
    }
  }
  return texts;
}

/// What earlier nights measured and the latest did not: whole devices, and then problems on others.
std::vector<Markup> absences(const Survey& survey) {
  std::map<std::string, std::size_t> last_seen;
  for (const Track& track : survey.tracks) {
    last_seen[track.device] = std::max(last_seen[track.device], track.last_tried);
  }
  std::vector<Markup> texts;
  const auto note_absence = [&](const std::string& what, std::size_t night) {
    texts.emplace_back(
        fmt::format("{} was last measured on {}.", what, date_text(date_of(survey.nights[night]))));
  };
  const std::size_t latest = survey.nights.size() - 1;
  for (const auto& [device, night] : last_seen) {
    if (night < latest) {
      note_absence(device, night);
    }
  }
  // By the last night, latest first, and the problem.
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>, std::greater<>> gaps;
  for (const Track& track : survey.tracks) {
    if (track.last_tried < latest && last_seen.at(track.device) == latest) {
      gaps[{track.last_tried, track.problem}].push_back(track.device);
    }
  }
  for (const auto& [key, devices] : gaps) {
    note_absence(fmt::format("{} on {}", key.second, listed(devices)), key.first);
  }
  return texts;
}

/// A text for each problem that has classes that `is_affected`.
std::vector<Markup> problems_where(const Survey& survey, bool (*is_affected)(const Standing&),
                                   const Markup& ending) {
  std::vector<Markup> texts;
  for (const ProblemSurvey& problem : survey.problems) {
    std::vector<std::string> devices;
    for (const Standing& standing : problem.standings) {
      if (is_affected(standing)) {
        devices.push_back(survey.labels[standing.device_class]);
      }
    }
    if (!devices.empty()) {
      texts.push_back(fmt::format("{} on {}. ", problem.name, listed(devices)) + ending);
    }
  }
  return texts;
}

/// Says how far the absence of a regression is known.
Markup assurance(const Survey& survey) {
  std::size_t steady = 0;
  std::vector<std::string> unclear;
  for (const Track& track : survey.tracks) {
    if (is_current(survey, track)) {
      const Verdict verdict = track.observations.back().verdict;
      steady += verdict == Verdict::steady || verdict == Verdict::faster ? 1 : 0;
      if (verdict == Verdict::inconclusive) {
        unclear.push_back(fmt::format("{} on {}", track.problem, track.device));
      }
    }
  }
  Markup items;
  if (!unclear.empty()) {
    items += finding(
        "li.warning", "? Cannot tell:",
        fmt::format("{} varied too much, or had too few heats, to rule out a regression: {}.",
                    counted(unclear.size(), "winner"), listed(unclear, 3)));
  }
  if (steady > 0) {
    items += finding("li.good", "✓ No slower:", counted(steady, "winner") + " held up.");
  }
  return items;
}

Markup all_findings(const Survey& survey) {
  const auto is_broken = [](const Standing& any) { return !any.winner && tried(any) > 0; };
  const auto is_untried = [](const Standing& any) { return tried(any) == 0; };
  const auto has_wrong_results = [](const Standing& any) {
    return any.winner && any.counts[static_cast<std::size_t>(Status::wrong_result)] > 0;
  };
  const Markup failures = tag("a", {{"href", "#failures"}}, "Failures");
  return findings("li.alarm", "▲ Regression:", slowdowns(survey, Verdict::slower)) +
         findings("li.alarm", "✕ No longer works:", new_failures(survey)) +
         findings("li.alarm", "✕ No valid result:", problems_where(survey, is_broken, failures)) +
         findings("li.alarm", "○ Missing:", absences(survey)) +
         findings("li.warning", "○ Nothing tried:", problems_where(survey, is_untried, {})) +
         findings("li.warning", "△ Slower, not rechecked:", slowdowns(survey, Verdict::suspect)) +
         findings("li.warning", "▲ Still slower:", lasting_regressions(survey)) +
         findings("li.warning", "! Some configurations give wrong results:",
                  problems_where(survey, has_wrong_results, failures)) +
         assurance(survey);
}

Markup tile(const std::string& figure, const std::string& name, const std::string& detail) {
  return tag("div", tag("b", figure) + name + aside(detail));
}

Markup gain_tile(const Survey& survey) {
  double logarithms = 0;
  std::size_t count = 0;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      if (standing.gain && standing.gain->factor > 0) {
        logarithms += std::log(standing.gain->factor);
        ++count;
      }
    }
  }
  return count == 0 ? Markup()
                    : tile(factor_text(std::exp(logarithms / static_cast<double>(count))),
                           "gain over the default",
                           count == 1 ? "" : "geometric mean of " + counted(count, "winner"));
}

Markup portability_tile(const Survey& survey) {
  std::vector<double> scores;
  for (const ProblemSurvey& problem : survey.problems) {
    if (const std::optional<Transfer>& best = problem.portability.best_single;
        best && problem.standings.size() > 1) {
      scores.push_back(*best->score);
    }
  }
  return scores.empty()
             ? Markup()
             : tile(percent_text(median(scores)), "portability score",
                    scores.size() == 1 ? "of the best single configuration"
                                       : "median of " + counted(scores.size(), "problem"));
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
          ? tile(time_text(winners_ms.front()), "best time", "")
          : tile(fmt::format("{} of {}", count_text(winners_ms.size()), count_text(pairs)),
                 "searches have a winner", "one for each problem and class");
  return tag("div.tiles", winners + gain_tile(survey) + portability_tile(survey) +
                              tile(count_text(all_tried), "configurations tried",
                                   count_text(all_failed) + " failed"));
}

}  // namespace

Markup summary_section(const Survey& survey) {
  const Markup items = all_findings(survey);
  return (items.empty() ? Markup() : tag("ul.findings", items)) +
         (survey.problems.empty() ? note("There are no results.") : tiles(survey));
}

}  // namespace portune::analysis::report
