// What a run's copy of a T1 file says of running the problem elsewhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace portune::t1 {

/// What a compiler needs besides the parameters, by the name of each language that there is a
/// kernel in.
using OptionsByLanguage = std::map<std::string, std::string>;

struct Recollection {
  /// At the sizes that were tuned.
  SpaceDefinition space;
  /// For each parameter whose values depend on a size, the condition that it has one of them.
  std::vector<std::string> value_conditions;
  /// One for each launch, in order. A program has none.
  std::vector<OptionsByLanguage> launch_options;
};

/// Nothing unless the session tuned a T1 file. Throws InputError if its copy is damaged.
[[nodiscard]] std::optional<Recollection> recollect(const ProblemRecord& problem,
                                                    const SessionRecord& session);

}  // namespace portune::t1
