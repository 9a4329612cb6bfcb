#include "analysis/report/survey.hpp"

#include <algorithm>
#include <set>

#include "analysis/sizes.hpp"
#include "core/results/class_labels.hpp"

namespace portune::analysis::report {

Survey::Survey(std::span<const Run> all_nights)
    : nights(all_nights),
      run(nights.back()),
      labels(class_labels(run.classes())),
      tracks(report::tracks(nights)) {
  const std::vector<Standing> all_standings = standings(run);
  const std::vector<Portability> portabilities = portability(run);
  suite = summarise(all_standings, portabilities);
  for (const Portability& one : portabilities) {
    problems.push_back({one.problem, problem_label(run, one.problem), {}, one});
  }
  std::set<ClassId> present;
  for (const Standing& standing : all_standings) {
    std::ranges::find(problems, standing.problem, &ProblemSurvey::id)
        ->standings.push_back(standing);
    present.insert(standing.device_class);
  }
  classes.assign(present.begin(), present.end());
}

}  // namespace portune::analysis::report
