#include "analysis/standings.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/heats.hpp"
#include "analysis/history.hpp"

namespace portune::analysis {
namespace {

bool is_valid(const Run& run, Row row) {
  return run.status(row) == Status::ok && std::isfinite(run.time_ms(row));
}

Timing timing_of(const Run& run, Row row) {
  Timing timing{.row = row, .time_ms = run.time_ms(row)};
  if (is_heat(run, row)) {
    std::vector<double> times_ms;
    for (const Row heat : heats_like(run, row)) {
      times_ms.push_back(run.time_ms(heat));
    }
    if (times_ms.size() > 1) {
      timing.interval_ms = median_interval(times_ms);
      return timing;
    }
  }
  // Another tool's time may be a mean, of which the median's interval says nothing.
  if (const std::span<const double> samples = run.samples_ms(row); !samples.empty()) {
    if (const Interval interval = median_interval(samples);
        interval.low <= timing.time_ms && timing.time_ms <= interval.high) {
      timing.interval_ms = interval;
    }
  }
  return timing;
}

struct Round {
  /// 0 if there was none.
  std::uint32_t number = 0;
  /// The row after its last.
  Row end = 0;
};

Round latest_round(const Run& run, std::span<const History> all) {
  Round latest;
  for (const History& history : all) {
    if (history.last_final && *history.last_final >= latest.end) {
      latest = {run.final_round(*history.last_final), *history.last_final + 1};
    }
  }
  return latest;
}

/// The configuration's result in the round, if it has one there that can win.
std::optional<Row> finalist_row(const Run& run, const History& history, const Round& round) {
  const std::optional<Row>& row = history.last_final;
  const bool stands = row && run.final_round(*row) == round.number && is_valid(run, *row) &&
                      is_valid(run, history.current);
  if (!stands) {
    return std::nullopt;
  }
  return is_heat(run, *row) ? median_heat(run, *row) : row;
}

std::vector<Timing> ranked_finalists(const Run& run, std::span<const History> all,
                                     const Round& round) {
  std::vector<Timing> finalists;
  for (const History& history : all) {
    if (const std::optional<Row> row = finalist_row(run, history, round)) {
      finalists.push_back(timing_of(run, *row));
    }
  }
  std::ranges::stable_sort(finalists, {}, &Timing::time_ms);
  return finalists;
}

/// The best time with which a configuration entered the round, or 0 if none is known.
double best_entry_ms(const Run& run, std::span<const History> all, const Round& round) {
  double best = 0;
  for (const History& history : all) {
    const std::optional<Row>& entry = history.before_last_final;
    if (entry && run.final_round(*history.last_final) == round.number && is_valid(run, *entry) &&
        (best == 0 || run.time_ms(*entry) < best)) {
      best = run.time_ms(*entry);
    }
  }
  return best;
}

/// The fastest result that the round did not know of: one from row `first` on, or one of another
/// session that beats all who entered, as only a run that was merged in later can have.
/// A finalist is left out: one lucky result alone must not overturn its race.
std::optional<Row> fastest_from(const Run& run, std::span<const History> all, Row first,
                                const Round& round) {
  // A heat has a session of its own, and yet knew of all that came before it.
  const double entry_ms = first > 0 && is_heat(run, first - 1) ? 0 : best_entry_ms(run, all, round);
  const auto was_unknown = [&](Row row) {
    return row >= first ||
           (run.time_ms(row) < entry_ms && run.session(row) != run.session(first - 1));
  };
  std::optional<Row> fastest;
  for (const History& history : all) {
    const Row row = history.current;
    if (is_valid(run, row) && was_unknown(row) && !finalist_row(run, history, round) &&
        (!fastest || run.time_ms(row) < run.time_ms(*fastest))) {
      fastest = row;
    }
  }
  return fastest;
}

void crown(Standing& standing, const Run& run, std::span<const History> all, const Round& round) {
  const bool has_finalist = !standing.finalists.empty();
  const std::optional<Row> challenger = fastest_from(run, all, has_finalist ? round.end : 0, round);
  if (challenger &&
      (!has_finalist || run.time_ms(*challenger) < standing.finalists.front().time_ms)) {
    standing.winner = timing_of(run, *challenger);
  } else if (has_finalist) {
    standing.winner = standing.finalists.front();
    standing.confirmed = true;
  }
}

const History* find_history(const Run& run, std::span<const History> all, ProblemId problem,
                            const Values& configuration) {
  const ParameterColumns& columns = run.results(problem).parameters;
  const auto found = std::ranges::find_if(all, [&](const History& history) {
    const std::size_t index = run.index_in_table(history.current);
    return std::ranges::equal(
        columns, configuration, {},
        [index](const ValueColumn& column) -> const Value& { return column[index]; });
  });
  return found == all.end() ? nullptr : &*found;
}

std::optional<Gain> gain_of(const Run& run, const Timing& winner, const Timing& baseline) {
  if (winner.row == baseline.row) {
    return Gain{};
  }
  if (winner.time_ms <= 0) {
    return std::nullopt;
  }
  Gain gain{.factor = baseline.time_ms / winner.time_ms};
  const std::uint32_t round = run.final_round(winner.row);
  const bool raced = (round > 0 && round == run.final_round(baseline.row)) ||
                     (is_heat(run, winner.row) && is_heat(run, baseline.row));
  if (raced && baseline.interval_ms && winner.interval_ms && winner.interval_ms->low > 0) {
    gain.interval = Interval{baseline.interval_ms->low / winner.interval_ms->high,
                             baseline.interval_ms->high / winner.interval_ms->low};
  }
  return gain;
}

void compare_with_default(Standing& standing, const Run& run, const History& history,
                          const Round& round) {
  standing.default_status = run.status(history.current);
  if (!standing.winner || !is_valid(run, history.current)) {
    return;
  }
  const Row row = standing.winner->row == history.current
                      ? history.current
                      : finalist_row(run, history, round).value_or(history.current);
  const Timing baseline = timing_of(run, row);
  standing.gain = gain_of(run, *standing.winner, baseline);
  standing.default_timing = baseline;
}

Standing standing_of(const Run& run, const SessionRecord& latest, ClassId device_class) {
  const std::vector<History> all = allowed_histories(run, latest.problem, device_class);
  const Round round = latest_round(run, all);
  Standing standing{.problem = latest.problem,
                    .device_class = device_class,
                    .finalists = ranked_finalists(run, all, round)};
  for (const History& history : all) {
    ++standing.counts.at(static_cast<std::size_t>(run.status(history.current)));
  }
  crown(standing, run, all, round);
  if (const History* history =
          find_history(run, all, latest.problem, latest.default_configuration)) {
    compare_with_default(standing, run, *history, round);
  }
  const SessionRecord& verifier =
      standing.winner ? run.sessions()[run.session(standing.winner->row)] : latest;
  standing.verified_against = verifier.verified_against;
  return standing;
}

}  // namespace

std::vector<Standing> standings(const Run& run) {
  std::vector<Standing> all;
  for (const SessionId session : latest_sessions(run)) {
    std::ranges::move(standings(run, run.sessions()[session].problem), std::back_inserter(all));
  }
  return all;
}

std::vector<Standing> standings(const Run& run, ProblemId problem) {
  std::vector<Standing> all;
  for (const ClassId device_class : classes_of(run, problem)) {
    all.push_back(standing_on(run, problem, device_class));
  }
  return all;
}

Standing standing_on(const Run& run, ProblemId problem, ClassId device_class) {
  return standing_of(run, latest_session(run, problem), device_class);
}

}  // namespace portune::analysis
