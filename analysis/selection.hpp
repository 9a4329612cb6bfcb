// Choosing among the problems and devices of a run by name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/run.hpp"

namespace portune::analysis {

/// The values of `--problem` and `--device`: a whole name or, failing that, a part of some.
struct Selection {
  std::optional<std::string> problem;
  std::optional<std::string> device;
};

/// The current version of a problem on one class of device.
struct ProblemOnClass {
  ProblemId problem = 0;
  ClassId device_class = 0;

  bool operator==(const ProblemOnClass&) const = default;
};

/// All that the selection allows. Throws InputError, listing the choices, if a name matches none.
[[nodiscard]] std::vector<ProblemOnClass> select(const Run& run, const Selection& selection);

/// Likewise among `scopes`.
[[nodiscard]] std::vector<ProblemOnClass> narrowed(const Run& run,
                                                   std::vector<ProblemOnClass> scopes,
                                                   const Selection& selection);

/// Throws InputError, listing the choices, unless the selection leaves exactly one.
[[nodiscard]] ProblemOnClass select_one(const Run& run, const Selection& selection);

}  // namespace portune::analysis
