// Recorded results, whoever recorded them. docs/importing.md describes the formats.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/run.hpp"

namespace portune::store {

/// Whether the file begins as our runs do. A pipe is not looked into, since that would use up its
/// first bytes.
[[nodiscard]] bool is_hdf5(const std::filesystem::path& path);

/// Reads one of our runs, or another tool's file, gzipped or not. Row r of a foreign file's run is
/// its r-th data row or entry: none is dropped or moved, and one without a positive time is a
/// failure. Throws InputError, naming the file, the place and the cause.
[[nodiscard]] Run read_data(const std::filesystem::path& path);

/// Stands where our own results have a back end, a strategy or a counter's source. It is also the
/// key of a foreign problem's identity, which holds its first name. No problem that `tune` makes
/// has that key, so none takes foreign results for its own.
inline constexpr const char* imported = "imported";

[[nodiscard]] inline bool is_imported(const ProblemRecord& problem) {
  return problem.identity.contains(imported);
}

/// What to call the problem and the device of a file that does not say. Otherwise they are named
/// after its folder and after the file.
struct FallbackNames {
  std::optional<std::string> problem;
  std::optional<std::string> device;
};

struct DataFile {
  Run run;
  /// Such as "Kernel Tuner cache".
  std::string format;
  /// What the user should hear about the state of the file.
  std::vector<std::string> notes;
};

/// As `read_data`, and tells what the file was.
[[nodiscard]] DataFile read_data_file(const std::filesystem::path& path,
                                      const FallbackNames& names = {});

}  // namespace portune::store
