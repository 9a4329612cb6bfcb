#include "analysis/report/nights.hpp"

#include <algorithm>
#include <utility>

#include "analysis/changes.hpp"
#include "analysis/versions.hpp"

namespace portune::analysis::report {
namespace {

bool repeats(const Run& later, const Run& earlier) {
  // These are copies of one run, or have no date.
  if (date_of(later) == date_of(earlier) || date_of(later) == 0) {
    return false;
  }
  return std::ranges::any_of(later.sessions(), [&](const SessionRecord& session) {
    const std::optional<ProblemId> version =
        current_version(earlier, later.problems()[session.problem].name);
    if (!version) {
      return false;
    }
    const std::vector<ClassId> classes = classes_of(earlier, *version);
    return std::ranges::any_of(session.devices, [&](DeviceId device) {
      return predecessor(later.devices()[device], earlier, classes).has_value();
    });
  });
}

}  // namespace

double date_of(const Run& run) {
  double date = 0;
  for (const SessionRecord& session : run.sessions()) {
    date = std::max(date, session.started);
  }
  return date;
}

std::vector<std::vector<Run>> group_by_night(std::vector<Run> runs) {
  std::ranges::stable_sort(runs, {}, [](const Run& run) {
    const double date = date_of(run);
    return std::pair(date == 0, date);
  });
  std::vector<std::vector<Run>> nights;
  for (Run& run : runs) {
    const auto is_repeated = [&](const Run& earlier) { return repeats(run, earlier); };
    if (nights.empty() || std::ranges::any_of(nights.back(), is_repeated)) {
      nights.emplace_back();
    }
    nights.back().push_back(std::move(run));
  }
  return nights;
}

}  // namespace portune::analysis::report
