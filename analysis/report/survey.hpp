// What the sections of a report have in common, worked out once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/portability.hpp"
#include "analysis/report/tracks.hpp"
#include "analysis/standings.hpp"
#include "analysis/suite_summary.hpp"

namespace portune::analysis::report {

/// The current version of a problem in the latest night.
struct ProblemSurvey {
  ProblemId id = 0;
  std::string name;
  /// One for each class that took part.
  std::vector<Standing> standings;
  Portability portability;
};

struct Survey {
  /// `all_nights` must outlive it. They are at least one, oldest first.
  explicit Survey(std::span<const Run> all_nights);

  std::span<const Run> nights;
  /// The latest night, which all but the tracks describe.
  const Run& run;
  /// By ClassId.
  std::vector<std::string> labels;
  /// The classes that took part in any of `problems`, ascending.
  std::vector<ClassId> classes;
  std::vector<ProblemSurvey> problems;
  SuiteSummary suite;
  std::vector<Track> tracks;
};

}  // namespace portune::analysis::report
