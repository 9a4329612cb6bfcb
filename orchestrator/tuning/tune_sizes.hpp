// The root's part of `portune tune` when `--size` stands for many sizes, or parameters define the
// problem. Each of its variants then counts as a size.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/tuning/session.hpp"
#include "worker/problems/sized_problems.hpp"

namespace portune::orchestrator {

struct ManySizes : worker::SizedProblems {
  /// So many of the first get a search of the whole space. Without it, those that were listed do,
  /// and a few of those that were drawn.
  std::optional<std::uint64_t> explored;
  std::vector<std::string> notes;

  /// What messages call each.
  [[nodiscard]] const char* noun() const {
    return problems.front().description.space.defining.empty() ? "size" : "problem";
  }
};

class SizesObserver : public Observer {
 public:
  /// `title` reads "size 3 of 40, n=512". If the search `is_long`, `begin` and `progress` follow.
  virtual void begin_size(const std::string& title, bool is_long) = 0;
  virtual void end_size(const SessionOutcome& outcome) = 0;
};

struct SizeOutcome : SessionOutcome {
  std::uint64_t space_size = 0;
};

struct SizesOutcome {
  /// For each size, that of its last visit; nothing if it had none.
  std::vector<std::optional<SizeOutcome>> sizes;
  bool out_of_time = false;
  /// Holds the whole run, all of it saved.
  std::unique_ptr<store::RunWriter> writer;
};

/// As `tune`, for one size after another. Budgets are for each size, and the time limit for all.
[[nodiscard]] SizesOutcome tune_sizes(const TuneOptions& options, const ManySizes& sizes,
                                      Cluster& cluster, SizesObserver& observer,
                                      const Stopwatch& since_start);

}  // namespace portune::orchestrator
