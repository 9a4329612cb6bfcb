#include "store/snapshot.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"
#include "store/formats.hpp"
#include "store/hdf5/file.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

struct SnapshotPart {
  void (*write)(hdf5::Group& root, const Run& run);
  void (*read)(const hdf5::Group& root, Run& run);
};

/// Each may refer to those before it.
constexpr std::array snapshot_parts = {
    SnapshotPart{write_problems, read_problems}, SnapshotPart{write_devices, read_devices},
    SnapshotPart{write_sessions, read_sessions}, SnapshotPart{write_results, read_results},
    SnapshotPart{write_attempts, read_attempts}, SnapshotPart{write_goals, read_goals},
    SnapshotPart{write_metrics, read_metrics},   SnapshotPart{write_probes, read_probes},
    SnapshotPart{write_counts, read_counts},     SnapshotPart{write_splits, read_splits},
};

}  // namespace

void write_snapshot(const Run& run, const Lineage& lineage, Replacement& output) {
  hdf5::File file = hdf5::File::in_memory();
  hdf5::Group root = file.root();
  // The lowest version that holds the run, so that as many releases as possible can open it.
  declare_format(root, run_format, run.splits().empty() ? 1 : snapshot_version);
  root.set("snapshot_id", lineage.id);
  root.set("absorbed_journal", lineage.absorbed_journal);
  for (const SnapshotPart& part : snapshot_parts) {
    part.write(root, run);
  }
  output.append(file.image());
}

Snapshot read_snapshot(const std::filesystem::path& path) {
  Snapshot snapshot;
  const auto read = [&](const hdf5::Group& root) {
    for (const SnapshotPart& part : snapshot_parts) {
      part.read(root, snapshot.run);
    }
    snapshot.lineage = {.id = root.text("snapshot_id"),
                        .absorbed_journal = root.text("absorbed_journal")};
  };
  if (!read_as(path, run_format, snapshot_version, read)) {
    throw InputError(fmt::format("{} is not a portune results file; name another", path.string()));
  }
  return snapshot;
}

}  // namespace portune::store
