// A whole run as an HDF5 file. docs/results.md describes the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "core/results/run.hpp"
#include "store/files.hpp"

namespace portune::store {

/// Raise it with any addition too: a writer that resumed the file would drop what it did not know.
inline constexpr std::uint32_t snapshot_version = 2;

/// How a snapshot relates to journals, each of which names the snapshot that it continues.
struct Lineage {
  /// Unique to this snapshot.
  std::string id;
  /// The name in the journal that lay beside the file when it was written, and is spent.
  std::string absorbed_journal;
};

struct Snapshot {
  Run run;
  Lineage lineage;
};

void write_snapshot(const Run& run, const Lineage& lineage, Replacement& output);

/// Throws InputError if the file is missing, foreign, newer than this program or damaged.
[[nodiscard]] Snapshot read_snapshot(const std::filesystem::path& path);

}  // namespace portune::store
