#include "analysis/report/survey.hpp"

#include <numeric>
#include <set>

#include "analysis/history.hpp"
#include "core/class_labels.hpp"

namespace portune::analysis::report {

Survey::Survey(std::span<const Run> all_nights)
    : nights(all_nights),
      run(nights.back()),
      labels(class_labels(run.classes())),
      tracks(report::tracks(nights)) {
  std::set<ClassId> present;
  for (const SessionId session : latest_sessions(run)) {
    const ProblemId id = run.sessions()[session].problem;
    problems.push_back({id, run.problems()[id].name, standings(run, id), portability(run, id)});
    for (const Standing& standing : problems.back().standings) {
      present.insert(standing.device_class);
    }
  }
  classes.assign(present.begin(), present.end());
}

std::size_t tried(const Standing& standing) {
  return std::reduce(standing.counts.begin(), standing.counts.end());
}

std::size_t failed(const Standing& standing) {
  return tried(standing) - standing.counts[static_cast<std::size_t>(Status::ok)];
}

}  // namespace portune::analysis::report
