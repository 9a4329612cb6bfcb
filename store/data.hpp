// Recorded results, whoever recorded them. docs/importing.md describes the formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/results/imported.hpp"
#include "core/results/run.hpp"

namespace portune::store {

/// Whether the file begins as our runs do. A pipe is not looked into, since that would use up its
/// first bytes.
[[nodiscard]] bool is_hdf5(const std::filesystem::path& path);

/// Reads one of our runs, or another tool's file, gzipped or not. Row r of a foreign file's run is
/// its r-th data row or entry: none is dropped or moved, and one without a positive time is a
/// failure. Throws InputError, naming the file, the place and the cause.
[[nodiscard]] Run read_data(const std::filesystem::path& path);

/// What to call the problem and the device of a file that does not say. Otherwise they are named
/// after its folder and after the file.
struct FallbackNames {
  std::optional<std::string> problem;
  std::optional<std::string> device;
};

/// What the columns before the time are, in a table with a column `workload`.
enum class LeadingColumns : std::uint8_t {
  /// Texts are parameters, as are numbers that differ among the rows of one workload and device.
  parameters_if_telling,
  /// Like those after it, so that such rows are repeats.
  counters,
};

struct DataFile {
  Run run;
  /// Such as "Kernel Tuner cache".
  std::string format;
  /// What the user should hear about the state of the file.
  std::vector<std::string> notes;
};

/// As `read_data`, and tells what the file was.
[[nodiscard]] DataFile read_data_file(
    const std::filesystem::path& path, const FallbackNames& names = {},
    LeadingColumns leading = LeadingColumns::parameters_if_telling);

/// Likewise, but a CSV may have no column of times. All its columns are then parameters, and the
/// problem and the device have empty names unless it gives them.
[[nodiscard]] DataFile read_launches(const std::filesystem::path& path);

}  // namespace portune::store
