// Follows the winner of each problem on each piece of hardware through the nights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/regression.hpp"

namespace portune::analysis::report {

/// A night on which there was a winner.
struct Sighting {
  std::size_t night = 0;
  /// The fastest, whatever the goal.
  Timing winner;
  /// Against the sighting before it, however long ago that was.
  Verdict verdict = Verdict::no_baseline;
  std::optional<Slowdown> slowdown;
  double threshold = default_threshold;
  std::vector<std::string> changes;
  std::vector<std::string> failures;
  /// What the night looked for and, unless that is just the least time, its winner's objective.
  Goal goal;
  std::optional<double> attained;

  /// Whether it is a regression, confirmed or not.
  [[nodiscard]] bool looks_slower() const {
    return verdict == Verdict::slower || verdict == Verdict::suspect;
  }
};

/// A track's latest winner against its first that can be compared, which may show what no single
/// step does.
struct Drift {
  /// The position of that first sighting.
  std::size_t origin = 0;
  Sighting latest;
};

/// What became of a regression.
enum class Sequel : std::uint8_t {
  still_slower,
  /// A later winner came within the threshold of the time before it.
  recovered,
  /// Before any did, the sizes or the measuring method changed.
  unknown,
};

struct Track {
  std::string problem;
  /// As it was last called: a new driver does not begin a new track.
  std::string device;
  /// At least one, oldest first.
  std::vector<Sighting> sightings;
  /// The last night on which anything was tried, with or without success.
  std::size_t last_tried = 0;
  /// Only if the track reaches the latest night, with a night between the two.
  std::optional<Drift> drift;

  /// Of the regression at that position.
  [[nodiscard]] Sequel sequel(std::size_t position) const;
  [[nodiscard]] bool has_drifted() const { return drift && drift->latest.looks_slower(); }
};

/// `nights` are in order, oldest first. The tracks are in order of appearance.
[[nodiscard]] std::vector<Track> tracks(std::span<const Run> nights);

}  // namespace portune::analysis::report
