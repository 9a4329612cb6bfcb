// Follows the winner of each problem on each piece of hardware through the nights.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/regression.hpp"

namespace portune::analysis::report {

/// A night on which there was a winner.
struct Observation {
  std::size_t night = 0;
  Timing winner;
  /// Against the observation before it, however long ago that was.
  Verdict verdict = Verdict::no_baseline;
  std::optional<Slowdown> slowdown;
  double threshold = default_threshold;
  std::vector<std::string> changes;
  std::vector<std::string> failures;

  /// Whether it is a regression, confirmed or not.
  [[nodiscard]] bool looks_slower() const {
    return verdict == Verdict::slower || verdict == Verdict::suspect;
  }
};

struct Track {
  std::string problem;
  /// As it was last called: a new driver does not begin a new track.
  std::string device;
  /// At least one, oldest first.
  std::vector<Observation> observations;
  /// The last night on which anything was tried, with or without success.
  std::size_t last_tried = 0;

  /// Whether the regression at that position has not been made good since.
  [[nodiscard]] bool is_still_slower(std::size_t position) const;
};

/// `nights` are in order, oldest first. The tracks are in order of appearance.
[[nodiscard]] std::vector<Track> tracks(std::span<const Run> nights);

}  // namespace portune::analysis::report
