#include "analysis/report/sections/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "analysis/heats.hpp"
#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"

namespace portune::analysis::report {
namespace {

/// Of findings of one kind. The rest are folded.
constexpr std::size_t most_shown = 5;

struct Look {
  Literal selector;
  const char* headline;
};

/// In the order of Finding.
constexpr std::array looks = {
    Look{"li.alarm", "▲ Regression:"},
    Look{"li.alarm", "✕ No longer works:"},
    Look{"li.alarm", "✕ No valid result:"},
    Look{"li.alarm", "✕ Nothing is known to meet the limits:"},
    Look{"li.alarm", "○ Missing:"},
    Look{"li.warning", "○ Nothing tried:"},
    Look{"li.warning", "△ Slower, not rechecked:"},
    Look{"li.warning", "▲ Still slower:"},
    Look{"li.warning", "▲ Slow drift:"},
    Look{"li.warning", "△ Looked slower:"},
    Look{"li.warning", "! The default fails:"},
    Look{"li.warning", "! Some configurations give wrong results:"},
    Look{"li.warning", "… Unfinished:"},
    Look{"li.warning", "? Cannot tell:"},
    Look{"li.plain", "? Not compared:"},
    Look{"li.good", "✓ No slower:"},
};
static_assert(looks.size() == static_cast<std::size_t>(Finding::no_slower) + 1);

Markup items_of(Finding kind, std::span<const Markup> texts) {
  const auto& [selector, headline] = looks.at(static_cast<std::size_t>(kind));
  const std::size_t shown = std::min(texts.size(), most_shown);
  Markup items;
  for (const Markup& text : texts.first(shown)) {
    items += tag(selector, tag("b", headline) + " " + text);
  }
  Markup rest;
  for (const Markup& text : texts.subspan(shown)) {
    rest += tag("p", text);
  }
  if (!rest.empty()) {
    items += tag(selector, fold(headline, count_text(texts.size() - shown) + " more", rest, false));
  }
  return items;
}

/// "blur on A and B. " and the `ending`, for each problem that has classes that `is_affected`.
std::vector<Markup> problems_where(const Survey& survey, const Markup& ending,
                                   const std::function<bool(const Standing&)>& is_affected) {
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

/// Whether the run ended, or has yet to, before the races that settle this winner.
bool is_unfinished(const Run& run, const Standing& standing) {
  if (!standing.winner) {
    return false;
  }
  const Row row = standing.winner->row;
  if (is_from_bench(run, row)) {
    return heats_like(run, row).size() < fewest_heats;
  }
  const bool is_imported = run.sessions()[run.session(row)].started == 0;
  return !is_imported && !standing.confirmed;
}

/// Whether the winner has a verdict that names what has stopped working.
bool has_new_failures(const Survey& survey, const Timing& winner) {
  return std::ranges::any_of(survey.tracks, [&](const Track& track) {
    const Sighting& last = track.sightings.back();
    return last.night + 1 == survey.nights.size() && last.winner.row == winner.row &&
           !last.failures.empty();
  });
}

std::vector<Markup> unfinished(const Survey& survey) {
  std::vector<std::string> names;
  for (const ProblemSurvey& problem : survey.problems) {
    if (std::ranges::any_of(problem.standings,
                            [&](const Standing& any) { return is_unfinished(survey.run, any); })) {
      names.push_back(problem.name);
    }
  }
  if (names.empty()) {
    return {};
  }
  return {fmt::format(
      "The run was stopped, ran out of time or is still going. Winners may yet change for {}, and "
      "work that had not begun is not shown.",
      listed(names))};
}

/// Those that the latest night shows by itself.
Findings own_findings(const Survey& survey) {
  const auto misses_limits = [](const Standing& any) {
    return !any.winner && failed(any) < tried(any);
  };
  const auto is_untried = [](const Standing& any) { return tried(any) == 0; };
  const auto has_failing_default = [&](const Standing& any) {
    return any.winner && any.default_status.value_or(Status::ok) != Status::ok &&
           !has_new_failures(survey, *any.winner);
  };
  const auto has_wrong_results = [](const Standing& any) {
    return any.winner && any.counts[static_cast<std::size_t>(Status::wrong_result)] > 0;
  };
  const Markup failures = tag("a", {{"href", "#failures"}}, "Failures");
  return {{Finding::no_valid_result, problems_where(survey, failures, is_broken)},
          {Finding::beyond_limits, problems_where(survey, {}, misses_limits)},
          {Finding::nothing_tried, problems_where(survey, {}, is_untried)},
          {Finding::default_fails, problems_where(survey, failures, has_failing_default)},
          {Finding::wrong_results, problems_where(survey, failures, has_wrong_results)},
          {Finding::unfinished, unfinished(survey)}};
}

}  // namespace

bool is_from_bench(const Run& run, Row row) {
  return is_heat(run, row) || run.sessions()[run.session(row)].files.contains(threshold_file);
}

Markup findings_list(const Survey& survey) {
  Findings findings = verdicts(survey);
  findings.merge(own_findings(survey));
  Markup items;
  for (const auto& [kind, texts] : findings) {
    items += items_of(kind, texts);
  }
  return items.empty() ? Markup() : tag("ul.findings", items);
}

}  // namespace portune::analysis::report
