#include "analysis/report/tracks.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "analysis/stored_goals.hpp"

namespace portune::analysis::report {
namespace {

/// The comparison must have a winner tonight.
Sighting sighting_of(std::size_t night, const Comparison& comparison) {
  return {night,
          *comparison.tonight->winner,
          comparison.verdict,
          comparison.slowdown,
          comparison.threshold,
          comparison.changes,
          comparison.failures};
}

/// The first sighting with enough heats since the sizes or the method last changed.
std::size_t origin_of(const Track& track) {
  const std::vector<Sighting>& all = track.sightings;
  std::size_t origin = all.size() - 1;
  for (std::size_t position = origin; position > 0 && all[position].slowdown; --position) {
    origin = all[position].slowdown->interval ? position - 1 : origin;
  }
  return origin;
}

void add_drifts(std::span<Track> tracks, std::span<const Run> nights) {
  std::map<std::size_t, std::vector<Comparison>> by_night;
  for (Track& track : tracks) {
    const std::size_t origin = origin_of(track);
    const Sighting& first = track.sightings[origin];
    const Sighting& last = track.sightings.back();
    if (last.night + 1 < nights.size() || origin + 2 >= track.sightings.size()) {
      continue;
    }
    if (!by_night.contains(first.night)) {
      by_night.emplace(first.night, compare(nights.back(), nights[first.night]));
    }
    for (const Comparison& comparison : by_night.at(first.night)) {
      if (comparison.slowdown && comparison.tonight->winner->row == last.winner.row &&
          comparison.baseline->winner->row == first.winner.row) {
        track.drift = {origin, sighting_of(last.night, comparison)};
      }
    }
  }
}

class Tracker {
 public:
  explicit Tracker(std::span<const Run> nights) : m_nights(nights) {}

  [[nodiscard]] std::vector<Track> finish() && {
    for (std::size_t night = 0; night < m_nights.size(); ++night) {
      add_night(night);
    }
    return std::move(m_tracks);
  }

 private:
  using Place = std::pair<ProblemId, ClassId>;
  /// Positions in `m_tracks`, by the place that each had in one night's run.
  using Ends = std::map<Place, std::size_t>;

  static Place place_of(const Standing& standing) {
    return {standing.problem, standing.device_class};
  }

  void add_night(std::size_t night) {
    const Run& run = m_nights[night];
    std::vector<Comparison> unmatched = compare(run, Run());
    Ends tonight;
    for (auto& [earlier, ends] : m_ends) {
      if (ends.empty() || unmatched.empty()) {
        continue;
      }
      for (const Comparison& comparison : compare(run, m_nights[earlier])) {
        if (!comparison.tonight || !comparison.baseline) {
          continue;
        }
        const auto end = ends.find(place_of(*comparison.baseline));
        const auto is_same = [&](const Comparison& other) {
          return place_of(*other.tonight) == place_of(*comparison.tonight);
        };
        if (end != ends.end() && std::erase_if(unmatched, is_same) > 0 &&
            extend(end->second, night, comparison, tonight)) {
          ends.erase(end);
        }
      }
    }
    for (const Comparison& comparison : unmatched) {
      if (comparison.tonight->winner) {
        m_tracks.push_back({.problem = comparison.problem});
        extend(m_tracks.size() - 1, night, comparison, tonight);
      }
    }
    m_ends.emplace(night, std::move(tonight));
  }

  /// Returns whether the track now ends tonight.
  bool extend(std::size_t position, std::size_t night, const Comparison& comparison,
              Ends& tonight) {
    Track& track = m_tracks[position];
    track.device = comparison.device;
    if (comparison.verdict != Verdict::missing) {
      track.last_tried = night;
    }
    if (!comparison.tonight->winner) {
      return false;
    }
    Sighting& sighting = track.sightings.emplace_back(sighting_of(night, comparison));
    const auto [problem, device_class] = place_of(*comparison.tonight);
    sighting.goal = latest_goal(m_nights[night], problem);
    if (!sighting.goal.is_plain()) {
      if (const auto winner = standing_on(m_nights[night], problem, device_class).winner) {
        sighting.attained = winner->figures.at(sighting.goal.objective());
      }
    }
    tonight.emplace(place_of(*comparison.tonight), position);
    return true;
  }

  std::span<const Run> m_nights;
  std::vector<Track> m_tracks;
  /// By the night of the tracks' last sightings, latest first.
  std::map<std::size_t, Ends, std::greater<>> m_ends;
};

}  // namespace

Sequel Track::sequel(std::size_t position) const {
  const double limit_ms =
      sightings.at(position - 1).winner.time_ms * (1 + sightings[position].threshold);
  for (const Sighting& later : std::span(sightings).subspan(position + 1)) {
    if (!later.slowdown) {
      return Sequel::unknown;
    }
    if (later.winner.time_ms <= limit_ms) {
      return Sequel::recovered;
    }
  }
  return Sequel::still_slower;
}

std::vector<Track> tracks(std::span<const Run> nights) {
  std::vector<Track> all = Tracker(nights).finish();
  add_drifts(all, nights);
  return all;
}

}  // namespace portune::analysis::report
