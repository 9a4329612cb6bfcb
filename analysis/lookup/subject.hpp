// What a look-up must know of a problem, besides its results.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/results/run.hpp"
#include "core/t1/recollection.hpp"

namespace portune::analysis::lookup {

struct Subject {
  std::string name;
  /// In their declared order or, where that is unknown, in that of the alphabet.
  std::vector<std::string> size_names;
  /// Its parameters have only their names and bindings.
  SpaceDefinition space;
  /// These two are as t1::Recollection has them.
  std::vector<std::string> value_conditions;
  std::vector<t1::OptionsByLanguage> launch_options;
  /// False if the problem may have conditions on its sizes besides these.
  bool has_all_conditions = false;
};

/// `versions` are one problem at one or more sizes. The last is the current one.
[[nodiscard]] Subject subject_of(const Run& run, std::span<const ProblemId> versions);

}  // namespace portune::analysis::lookup
