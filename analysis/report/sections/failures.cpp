// Failed configurations, by status and by cause.
#include "analysis/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/report/page/widgets.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/sections.hpp"

namespace portune::analysis::report {
namespace {

constexpr std::size_t most_causes = 10;
constexpr std::size_t longest_reason = 300;
constexpr std::ptrdiff_t most_failing_unfolded = 3;

/// In the order of Status.
constexpr std::array<const char*, status_count> meanings = {
    "worked",
    "past a device's limits, and never launched",
    "did not build",
    "failed or crashed while running",
    "gave other outputs than the reference",
    "ran past the time limit"};

Markup status_table(const Survey& survey) {
  std::array<std::size_t, status_count> counts{};
  std::size_t total = 0;
  for (const ProblemSurvey& problem : survey.problems) {
    for (const Standing& standing : problem.standings) {
      std::ranges::transform(counts, standing.counts, counts.begin(), std::plus());
      total += failed(standing);
    }
  }
  Markup rows;
  for (std::size_t status = 0; status < status_count; ++status) {
    if (const std::size_t count = counts.at(status);
        count > 0 && static_cast<Status>(status) != Status::ok) {
      const double share = static_cast<double>(count) / static_cast<double>(total);
      rows +=
          tag("tr", row_heading(tag("code", to_text(static_cast<Status>(status)))) +
                        tag("td", bar(share, count_text(count))) + tag("td", meanings.at(status)));
    }
  }
  return table(column("Status") + column("Configurations") + column("Meaning"), rows);
}

/// One cause on all classes that have it.
struct SharedCause {
  FailureCause cause;
  std::vector<std::string> devices;
};

/// Commonest first.
std::vector<SharedCause> shared_causes(const Survey& survey, const ProblemSurvey& problem) {
  std::vector<SharedCause> all;
  for (const Standing& standing : problem.standings) {
    for (const FailureCause& cause :
         failure_causes(survey.run, problem.id, standing.device_class, most_causes)) {
      const auto same = std::ranges::find_if(all, [&](const SharedCause& known) {
        return known.cause.status == cause.status && known.cause.pattern == cause.pattern &&
               known.cause.settings == cause.settings;
      });
      const std::string& device = survey.labels[standing.device_class];
      if (same == all.end()) {
        all.push_back({cause, {device}});
      } else {
        same->cause.count += cause.count;
        same->devices.push_back(device);
      }
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const SharedCause& shared) { return shared.cause.count; });
  all.resize(std::min(all.size(), most_causes));
  return all;
}

Markup cause_row(const SharedCause& shared, std::size_t class_count) {
  const FailureCause& cause = shared.cause;
  Markup reason = cause.reason.empty() ? aside("no reason was recorded")
                                       : tag("code", abridged(cause.reason, longest_reason));
  if (!cause.settings.empty()) {
    reason += aside("exactly those with " + listed(cause.settings));
  }
  const bool is_everywhere = class_count > 1 && shared.devices.size() == class_count;
  return tag("tr", row_heading(tag("code", to_text(cause.status))) +
                       tag("td.number", count_text(cause.count)) +
                       tag("td", is_everywhere ? "every class" : listed(shared.devices, 3)) +
                       tag("td", reason));
}

bool is_broken_anywhere(const ProblemSurvey& problem) {
  return std::ranges::any_of(problem.standings, is_broken);
}

Markup failures_fold(const Survey& survey, const ProblemSurvey& problem, bool is_short) {
  std::size_t all_tried = 0;
  std::size_t all_failed = 0;
  for (const Standing& standing : problem.standings) {
    all_tried += tried(standing);
    all_failed += failed(standing);
  }
  if (all_failed == 0) {
    return {};
  }
  Markup rows;
  std::size_t others = all_failed;
  for (const SharedCause& shared : shared_causes(survey, problem)) {
    rows += cause_row(shared, problem.standings.size());
    others -= shared.cause.count;
  }
  return fold(
      problem.name, fmt::format("{} of {} failed", count_text(all_failed), count_text(all_tried)),
      table(column("Status") + number_column("Count") + column("On") + column("Cause"), rows) +
          (others == 0 ? Markup() : note(count_text(others) + " failed for other reasons.")),
      is_broken_anywhere(problem) || is_short);
}

}  // namespace

Markup failures_section(const Survey& survey) {
  const auto has_failures = [](const ProblemSurvey& problem) {
    return std::ranges::any_of(problem.standings, [](const auto& any) { return failed(any) > 0; });
  };
  const bool is_short =
      std::ranges::count_if(survey.problems, has_failures) <= most_failing_unfolded;
  Markup broken;
  Markup others;
  for (const ProblemSurvey& problem : survey.problems) {
    (is_broken_anywhere(problem) ? broken : others) += failures_fold(survey, problem, is_short);
  }
  return broken.empty() && others.empty() ? Markup() : status_table(survey) + broken + others;
}

}  // namespace portune::analysis::report
