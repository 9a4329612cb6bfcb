// What runs have measured of one problem at many sizes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/shapes/model.hpp"
#include "core/problem.hpp"
#include "core/results/run.hpp"

namespace portune::analysis::shapes {

/// What a configuration's launches took of a device. Zero where unknown.
struct Needs {
  double group_items = 0;
  double local_bytes = 0;
  double registers = 0;
  /// How many of its groups a compute unit holds at once.
  double resident_groups = 0;
};

struct Attempt {
  /// A position in DataSet::configurations.
  std::size_t configuration = 0;
  Status status = Status::ok;
  /// The rest are of a valid result.
  double time_ms = unmeasured;
  double launches = 0;
  /// Over all launches.
  double groups = 0;
  Needs needs;
};

/// One shape on one class of device. It has a valid attempt.
struct ShapeCase {
  Shape shape;
  /// A position in DataSet::targets.
  std::size_t target = 0;
  std::vector<Attempt> attempts;
  double best_ms = 0;

  /// The share of the best speed that it reached; 0 for a failure.
  [[nodiscard]] double merit(const Attempt& attempt) const {
    return attempt.status == Status::ok ? best_ms / attempt.time_ms : 0;
  }
};

struct DataSet {
  /// At any of the sizes.
  ProblemRecord problem;
  std::vector<std::string> size_names;
  /// Its parameters have no values, and its conditions are those that depend on a size.
  SpaceDefinition space;
  /// The first of t1::Recollection::launch_options, for applications that build what is picked.
  std::map<std::string, std::string> compiler_options;
  std::vector<Target> targets;
  std::vector<Values> configurations;
  /// For each of those: whether it was ever wrong, or some size's value lists or conditions rule
  /// it out in a way that cannot be worked out for another size.
  std::vector<bool> barred;
  std::vector<ShapeCase> cases;
};

/// Of the one problem that `name` selects, as `--problem` does, with its code in the last run that
/// has it. Throws InputError if there is no such problem, or it has no sizes or no stored terms.
[[nodiscard]] DataSet data_set_of(std::span<const Run> runs, const std::optional<std::string>& name,
                                  std::vector<std::string>& notes);

/// In order of first appearance.
[[nodiscard]] std::vector<Shape> distinct_shapes(std::span<const ShapeCase> cases);

}  // namespace portune::analysis::shapes
