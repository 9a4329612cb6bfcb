// The findings that rest on more than one night.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/heats.hpp"
#include "analysis/report/nights.hpp"
#include "analysis/report/page/wording.hpp"
#include "analysis/report/sections/findings.hpp"

namespace portune::analysis::report {
namespace {

std::string name_of(const Track& track) {
  return fmt::format("{} on {}", track.problem, track.device);
}

std::string day_of(const Survey& survey, std::size_t night) {
  return date_text(date_of(survey.nights[night]));
}

/// Those with a winner on the latest night, the most slowed first.
std::vector<const Track*> current_tracks(const Survey& survey) {
  std::vector<const Track*> tracks;
  for (const Track& track : survey.tracks) {
    if (track.sightings.back().night + 1 == survey.nights.size()) {
      tracks.push_back(&track);
    }
  }
  std::ranges::stable_sort(tracks, std::greater(), [](const Track* track) {
    return track->sightings.back().slowdown.value_or(Slowdown()).ratio;
  });
  return tracks;
}

Markup slowdown_text(const Track& track, const Sighting& before, const Sighting& now) {
  return fmt::format("{} went from {} to {} ({}). {} ", name_of(track),
                     time_text(before.winner.time_ms), time_text(now.winner.time_ms),
                     change_text(now.slowdown->ratio),
                     now.changes.empty() ? "Nothing is known to have changed."
                                         : fmt::format("Changed: {}.", listed(now.changes))) +
         tag("a", {{"href", "#trends"}}, "Trends");
}

/// Adds each way in which a current track is slower than it was. Returns whether there is any.
bool add_slowdowns(Findings& findings, const Survey& survey, const Track& track) {
  const std::vector<Sighting>& all = track.sightings;
  bool is_slower = all.back().looks_slower();
  if (is_slower) {
    findings[all.back().verdict == Verdict::slower ? Finding::regression : Finding::not_rechecked]
        .push_back(slowdown_text(track, all[all.size() - 2], all.back()));
  }
  for (std::size_t i = 1; i + 1 < all.size(); ++i) {
    if (all[i].verdict == Verdict::slower && track.sequel(i) == Sequel::still_slower) {
      is_slower = true;
      findings[Finding::still_slower].push_back(
          fmt::format("On {}, ", day_of(survey, all[i].night)) +
          slowdown_text(track, all[i - 1], all[i]));
    }
  }
  if (!is_slower && track.has_drifted()) {
    is_slower = true;
    const Sighting& origin = all[track.drift->origin];
    findings[Finding::slow_drift].push_back(
        fmt::format("Since {}, ", day_of(survey, origin.night)) +
        slowdown_text(track, origin, track.drift->latest));
  }
  return is_slower;
}

/// `bench` rechecks only what it finds slower than a baseline, so this much a night tells alone.
bool was_rechecked(const Run& run, const Timing& winner) {
  return std::ranges::any_of(heats_like(run, winner.row),
                             [&](Row row) { return is_recheck(run, row); });
}

bool has_held_up(const Sighting& sighting) {
  return sighting.verdict == Verdict::steady || sighting.verdict == Verdict::faster;
}

Markup recheck_text(const Track& track) {
  const Sighting& now = track.sightings.back();
  return fmt::format(
             "{} was more than {:.3g}% behind a baseline, and was measured again. {}",
             name_of(track), 100 * now.threshold,
             has_held_up(now)
                 ? "It is no slower than the night before. If the baseline was another, run "
                 : "For the verdict, add the baseline's file: ") +
         tag("code", "portune report BASELINE.h5 TONIGHT.h5");
}

/// Says how far the absence of a regression is known, for tracks that are not shown to be slower.
void add_assurances(Findings& findings, const Survey& survey,
                    std::span<const Track* const> tracks) {
  std::size_t steady = 0;
  std::vector<std::string> unclear;
  std::vector<std::string> uncompared;
  for (const Track* track : tracks) {
    const Sighting& now = track->sightings.back();
    if (now.verdict == Verdict::inconclusive) {
      unclear.push_back(name_of(*track));
    } else if (was_rechecked(survey.run, now.winner)) {
      findings[Finding::rechecked].push_back(recheck_text(*track));
    } else if (has_held_up(now)) {
      ++steady;
    } else if (now.verdict == Verdict::no_baseline && is_from_bench(survey.run, now.winner.row)) {
      uncompared.push_back(name_of(*track));
    }
  }
  if (!unclear.empty()) {
    findings[Finding::cannot_tell].emplace_back(
        fmt::format("{} varied too much, or had too few heats, to rule out a regression: {}.",
                    counted(unclear.size(), "winner"), listed(unclear, 3)));
  }
  if (!uncompared.empty()) {
    findings[Finding::not_compared].push_back(
        survey.nights.size() == 1
            ? "One night cannot show a regression, or what has gone missing. Give " +
                  tag("code", "portune report") + " the earlier nights too."
            : fmt::format("No earlier night has a winner at the same sizes for {}.",
                          listed(uncompared, 3)));
  }
  if (steady > 0) {
    findings[Finding::no_slower].emplace_back(counted(steady, "winner") + " held up.");
  }
}

/// What earlier nights measured and the latest did not: whole devices, and then problems on others.
void add_absences(Findings& findings, const Survey& survey) {
  std::map<std::string, std::size_t> last_seen;
  for (const Track& track : survey.tracks) {
    last_seen[track.device] = std::max(last_seen[track.device], track.last_tried);
  }
  const auto note_absence = [&](const std::string& what, std::size_t night) {
    findings[Finding::missing].emplace_back(
        fmt::format("{} was last measured on {}.", what, day_of(survey, night)));
  };
  const std::size_t latest = survey.nights.size() - 1;
  for (const auto& [device, night] : last_seen) {
    if (night < latest) {
      note_absence(device, night);
    }
  }
  // By the last night, latest first, and the problem.
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>, std::greater<>> gaps;
  for (const Track& track : survey.tracks) {
    if (track.last_tried < latest && last_seen.at(track.device) == latest) {
      gaps[{track.last_tried, track.problem}].push_back(track.device);
    }
  }
  for (const auto& [key, devices] : gaps) {
    note_absence(fmt::format("{} on {}", key.second, listed(devices)), key.first);
  }
}

}  // namespace

Findings verdicts(const Survey& survey) {
  Findings findings;
  std::vector<const Track*> others;
  for (const Track* track : current_tracks(survey)) {
    for (const std::string& failure : track->sightings.back().failures) {
      findings[Finding::no_longer_works].emplace_back(
          fmt::format("In {}, {}.", name_of(*track), failure));
    }
    if (!add_slowdowns(findings, survey, *track)) {
      others.push_back(track);
    }
  }
  add_assurances(findings, survey, others);
  add_absences(findings, survey);
  return findings;
}

}  // namespace portune::analysis::report
