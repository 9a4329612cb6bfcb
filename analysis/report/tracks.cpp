#include "analysis/report/tracks.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace portune::analysis::report {
namespace {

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
    track.observations.push_back({night, *comparison.tonight->winner, comparison.verdict,
                                  comparison.slowdown, comparison.threshold, comparison.changes,
                                  comparison.failures});
    tonight.emplace(place_of(*comparison.tonight), position);
    return true;
  }

  std::span<const Run> m_nights;
  std::vector<Track> m_tracks;
  /// By the night of the tracks' last observations, latest first.
  std::map<std::size_t, Ends, std::greater<>> m_ends;
};

}  // namespace

bool Track::is_still_slower(std::size_t position) const {
  const double limit_ms =
      observations.at(position - 1).winner.time_ms * (1 + observations[position].threshold);
  return std::ranges::all_of(
      std::span(observations).subspan(position + 1),
      [&](const Observation& later) { return later.slowdown && later.winner.time_ms > limit_ms; });
}

std::vector<Track> tracks(std::span<const Run> nights) { return Tracker(nights).finish(); }

}  // namespace portune::analysis::report
