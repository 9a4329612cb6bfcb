// How well a configuration that suits one class of device does on the others.
#pragma once

#include <optional>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis {

/// One configuration on one class.
struct Efficiency {
  /// The result that it rests on, which has the time or the failure.
  Row row = 0;
  /// The time of the class's winner over this one's: at most 1, and 0 for a failure.
  double value = 0;
};

/// One configuration on all classes.
struct Transfer {
  Values configuration;
  /// In the order of Portability::classes; nothing where it was not tried.
  std::vector<std::optional<Efficiency>> efficiencies;
  /// Pennycook, Sewall and Lee's performance portability: the harmonic mean of the efficiencies,
  /// or 0 if it fails anywhere. Otherwise nothing unless it was tried everywhere.
  std::optional<double> score;
};

struct Portability {
  ProblemId problem = 0;
  std::vector<ClassId> classes;
  /// The matrix: a row for the winner of each of `classes`, or nothing if it has none.
  std::vector<std::optional<Transfer>> winners;
  std::optional<Transfer> default_configuration;
  /// The one with the highest score, which is the problem's. Nothing if none is known to work on
  /// all classes. If all classes have heats, only those who ran in them are considered.
  std::optional<Transfer> best_single;
};

/// One for the current version of each problem.
[[nodiscard]] std::vector<Portability> portability(const Run& run);

/// `problem` must be the current version under its name.
[[nodiscard]] Portability portability(const Run& run, ProblemId problem);

}  // namespace portune::analysis
