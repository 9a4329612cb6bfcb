// From what the user says of a problem to a bundle that any node can load.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/arrays/dataset.hpp"
#include "core/problem.hpp"

namespace portune::worker {

struct ProblemRequest {
  /// PROBLEM: a T1 file, a stencil, a workload's library, or the name of a built-in workload.
  std::string name;
  /// The `--size`, `--input` and `--arg` arguments.
  std::vector<std::string> sizes;
  std::vector<std::string> inputs;
  std::vector<std::string> arguments;
  /// For a T1 file's HDF5 data: `store::read_dataset`, which this folder may not link to.
  DatasetReader read_dataset = nullptr;
};

/// Reads all the files that the request names. Runs none of their code.
[[nodiscard]] ProblemBundle gather_problem(const ProblemRequest& request);
[[nodiscard]] inline ProblemBundle gather_problem(const std::string& name,
                                                  const std::vector<std::string>& sizes,
                                                  const std::vector<std::string>& inputs = {}) {
  return gather_problem({name, sizes, inputs});
}

/// Nothing if it names a library. Throws InputError if the request names nothing, or gives a T1
/// file what it cannot take.
[[nodiscard]] std::optional<std::string> t1_file_of(const ProblemRequest& request);

/// Whether the problem is built and run by commands of its own. False if it cannot be read.
[[nodiscard]] bool names_program(const std::string& problem);

}  // namespace portune::worker
