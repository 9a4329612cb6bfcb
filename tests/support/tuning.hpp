// End-to-end tests: a small problem, the real program, and what it stored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "core/results/records.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace portune::testing {

using Words = std::vector<std::string>;

/// The parts of a T1 problem; lists are the JSON between their brackets. Left as it is, it has one
/// correct kernel and a parameter `p` that is passed at launch, so all configurations share a
/// build.
struct ProblemSketch {
  /// Defines a kernel named `run`.
  std::string kernel = R"(
      __kernel void run(__global int* out, int choice) {
        out[get_global_id(0)] = get_global_id(0);
      })";
  std::string parameters =
      R"({"Name": "p", "Type": "int", "Values": "[0, 1, 2, 3]", "Default": 0})";
  std::string arguments = R"(
      {"Name": "out", "Type": "int32", "MemoryType": "Vector", "Size": 64, "AccessType": "WriteOnly"},
      {"Name": "choice", "Type": "int32", "MemoryType": "Scalar", "FillValue": "p"})";
  std::string references;
  std::string global_size = "64";
  std::string local_size = "8";
};

/// A parameter that takes the values from 0 up to `count`, and whose default is 0.
[[nodiscard]] std::string counting_parameter(const std::string& name, int count);

/// Starts a program on `ranks` ranks, however few cores there are and whoever the user is.
/// mpirun's further options, and then the program, can be appended.
[[nodiscard]] Words mpirun(int ranks, const Words& options = {});

[[nodiscard]] Words operator+(Words first, const Words& second);

/// One row of a results file.
struct StoredResult {
  std::map<std::string, Value> configuration;
  DeviceRecord device;
  SessionId session = 0;
  std::uint32_t final_round = 0;
  Measurement measurement;

  [[nodiscard]] std::int64_t integer(const std::string& parameter) const;
  /// The status, and after a colon the reason for a failure.
  [[nodiscard]] std::string verdict() const;
};

std::ostream& operator<<(std::ostream& stream, const StoredResult& result);

/// A problem and its results file, in a temporary folder.
class Tuning {
 public:
  explicit Tuning(const ProblemSketch& sketch = {});
  explicit Tuning(std::filesystem::path problem);

  /// Replaces the problem and keeps the results.
  void rewrite(const ProblemSketch& sketch);

  /// `launcher` comes before the program, as `mpirun(2)` or `{"env", "NAME=value"}`.
  [[nodiscard]] Words command(const Words& options = {}, const Words& launcher = {}) const;
  /// Runs `command` to its end.
  // NOLINTNEXTLINE(modernize-use-nodiscard): what it stores is often all that matters
  Finished tune(const Words& options = {}, const Words& launcher = {}) const;

  [[nodiscard]] std::vector<StoredResult> results() const;
  /// The results without those of the finals.
  [[nodiscard]] std::vector<StoredResult> searched() const;
  /// The latest verdict of the search for each value of an integer parameter.
  [[nodiscard]] std::map<std::int64_t, std::string> verdicts(const std::string& parameter) const;

  [[nodiscard]] TemporaryFolder& folder() { return m_folder; }
  [[nodiscard]] const std::filesystem::path& problem() const { return m_problem; }
  [[nodiscard]] std::filesystem::path output() const { return m_folder / "run.h5"; }

 private:
  TemporaryFolder m_folder;
  std::filesystem::path m_problem;
};

}  // namespace portune::testing
