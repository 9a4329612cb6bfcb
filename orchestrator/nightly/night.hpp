// The root's part of `portune bench`.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/regression.hpp"
#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"
#include "orchestrator/nightly/suite.hpp"
#include "orchestrator/tuning/observer.hpp"
#include "store/run_file.hpp"

namespace portune::orchestrator {

/// The fewest of which the analysis sets the slowest and the fastest aside.
inline constexpr std::size_t default_heats = 5;

struct NightOptions {
  std::filesystem::path output;
  std::vector<std::string> baselines;
  /// They override the suite's.
  SuiteSettings settings;
  /// By default `default_heats`, or the fewest for a workload whose budget is no more than that.
  std::optional<std::size_t> heats;
  std::optional<Seconds> time_limit;
  std::uint64_t seed = 0;
  worker::MeasuringSettings measuring;
  DeviceChoice devices;
  /// Stored with the results.
  std::vector<std::string> command_line;
};

/// Why a workload's night is incomplete. The run cannot say: it holds only what was measured.
struct Trouble {
  std::string problem;
  std::string reason;
};

/// Tonight against one baseline.
struct Review {
  /// Its path. Without any, there is one review against an empty run.
  std::optional<std::string> baseline;
  std::vector<analysis::Comparison> comparisons;
};

struct NightOutcome {
  /// Holds the whole run, all of it saved.
  std::unique_ptr<store::RunWriter> writer;
  std::vector<Trouble> troubles;
  std::vector<Review> reviews;
};

/// Searches each workload, holds the heats, and measures again what looks slow. Returns early if
/// the time is up or a stop signal has come. `since_start` is as for `tune`.
[[nodiscard]] NightOutcome run_night(const Suite& suite, NightOptions options, Cluster& cluster,
                                     Observer& observer, const Stopwatch& since_start);

}  // namespace portune::orchestrator
