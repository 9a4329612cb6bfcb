// The `Program` key of a problem file. docs/programs.md describes it.
#pragma once

#include <optional>
#include <vector>

#include "core/problem.hpp"
#include "core/program/outputs.hpp"
#include "core/program/recipe.hpp"

namespace portune::program {

/// It refers to the bundle that it was read from.
struct Specification {
  Recipe recipe;
  /// What gives the outputs that have no reference file. It reads no parameter.
  std::optional<Recipe> reference;
  Outputs outputs;
  /// Each once.
  std::vector<Tool> tools;
};

/// Whether the problem file is a program's, and not a kernel's.
[[nodiscard]] bool is_program(const t1::Node& root);

/// Completes a description that has its name, its space and its sizes. Throws InputError.
void describe(const t1::Node& root, t1::Files& files, ProblemDescription& description);

/// Touches no disk.
[[nodiscard]] Specification load(const ProblemBundle& bundle);

}  // namespace portune::program
