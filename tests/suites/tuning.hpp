// Tunes a problem with the real program.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "store/run_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace portune::testing {

/// For each result of the search, its status and the reason for a failure.
inline std::vector<std::string> tune(
    std::vector<std::string> arguments,
    const std::filesystem::path& program = build_path("bin/portune")) {
  const TemporaryFolder folder;
  arguments.insert(arguments.begin(), {program, "tune", "-o", folder / "run.h5"});
  const Finished finished = run(arguments);
  EXPECT_LE(finished.status, 1) << finished.err;

  const Run results = store::read_run(folder / "run.h5");
  std::vector<std::string> outcomes;
  for (Row row = 0; row < results.result_count(); ++row) {
    if (results.final_round(row) == 0) {
      const std::string& reason = results.reason(row);
      outcomes.push_back(std::string(to_text(results.status(row))) +
                         (reason.empty() ? "" : ": " + reason));
    }
  }
  return outcomes;
}

}  // namespace portune::testing
