// The root's part of `portune replay`: searches with many seeds on each table of some files.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/standings.hpp"
#include "orchestrator/replay/replay.hpp"

namespace portune::orchestrator {

struct RecordedFile {
  std::string path;
  Run run;
};

struct ReplayOptions {
  /// With the first seed, and without priors.
  SearchPlan search;
  std::uint64_t seeds = 1;
  /// Whether the other tables are each table's prior.
  bool transfer = false;
  ReplaySettings settings;
};

/// The searches on one table.
struct ReplaySeries {
  const RecordedFile& file;
  std::string problem;
  std::string device;
  /// By their seeds.
  std::vector<Replayed> searches;
  /// Their mean.
  double score = 0;
  std::size_t prior_count = 0;
  bool reads_energy = false;
  /// If nothing in the table meets the limits.
  std::optional<analysis::Timing> nearest_miss;
  std::vector<std::string> notes;
};

/// Calls `on_series` as each ends. Throws InputError, before any search, for a file that has no
/// results or not the goal's metrics.
[[nodiscard]] std::vector<ReplaySeries> replay_all(
    std::span<const RecordedFile> files, std::span<const RecordedFile> priors,
    const ReplayOptions& options, const std::function<void(const ReplaySeries&)>& on_series);

}  // namespace portune::orchestrator
