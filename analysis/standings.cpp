#include "analysis/standings.hpp"

#include <algorithm>
#include <span>

#include <numeric>
#include "analysis/heats.hpp"
#include "analysis/history.hpp"
#include "analysis/judge.hpp"
#include "analysis/score.hpp"
#include "analysis/stored_goals.hpp"
#include "analysis/versions.hpp"
#include "core/workload/padding.hpp"

namespace portune::analysis {
namespace {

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
std::optional<Row> finalist_row(const Judge& judge, const History& history, const Round& round) {
  const Run& run = judge.run();
  const std::optional<Row>& row = history.last_final;
  const bool stands = row && run.final_round(*row) == round.number && judge.score(*row) &&
                      judge.is_valid(history.current);
  if (!stands) {
    return std::nullopt;
  }
  return is_heat(run, *row) ? median_heat(run, *row) : row;
}

std::vector<Timing> ranked_finalists(const Judge& judge, std::span<const History> all,
                                     const Round& round) {
  std::vector<Timing> finalists;
  for (const History& history : all) {
    if (const std::optional<Row> row = finalist_row(judge, history, round)) {
      finalists.push_back(judge.timing(*row));
    }
  }
  std::ranges::stable_sort(finalists, {}, [&](const Timing& finalist) {
    return judge.goal().score_of(finalist.figures);
  });
  return finalists;
}

/// The best score with which a configuration entered the round, if any is known.
std::optional<double> best_entry(const Judge& judge, std::span<const History> all,
                                 const Round& round) {
  std::optional<double> best;
  for (const History& history : all) {
    const std::optional<Row>& entry = history.before_last_final;
    if (!entry || judge.run().final_round(*history.last_final) != round.number) {
      continue;
    }
    if (const std::optional<double> score = judge.score(*entry); score && (!best || score < best)) {
      best = score;
    }
  }
  return best;
}

/// The best result that the round did not know of: one from row `first` on, or one of another
/// session that beats all who entered, as only a run that was merged in later can have.
/// A finalist is left out: one lucky result alone must not overturn its race.
std::optional<Row> best_from(const Judge& judge, std::span<const History> all, Row first,
                             const Round& round) {
  const Run& run = judge.run();
  // A heat has a session of its own, and yet knew of all that came before it.
  const std::optional<double> entry =
      first > 0 && is_heat(run, first - 1) ? std::nullopt : best_entry(judge, all, round);
  const auto was_unknown = [&](Row row, double score) {
    return row >= first || (entry && score < *entry && run.session(row) != run.session(first - 1));
  };
  std::optional<Row> best;
  double best_score = 0;
  for (const History& history : all) {
    const Row row = history.current;
    const std::optional<double> score = judge.score(row);
    if (score && was_unknown(row, *score) && !finalist_row(judge, history, round) &&
        (!best || *score < best_score)) {
      best = row;
      best_score = *score;
    }
  }
  return best;
}

void crown(Standing& standing, const Judge& judge, std::span<const History> all,
           const Round& round) {
  const Run& run = judge.run();
  const bool has_finalist = !standing.finalists.empty();
  // A round under other limits may have left out just those that win under these.
  const bool was_open_to_all =
      has_finalist && goal_of(run, run.session(round.end - 1)) == judge.goal();
  const std::optional<Row> challenger =
      best_from(judge, all, was_open_to_all ? round.end : 0, round);
  if (challenger &&
      (!has_finalist || judge.score(*challenger) < judge.score(standing.finalists.front().row))) {
    standing.winner = judge.timing(*challenger);
  } else if (has_finalist) {
    standing.winner = standing.finalists.front();
    // If its reading failed there, its energy is still that of the search.
    standing.confirmed =
        !judge.goal().needs_meter() ||
        value_of(run.result(standing.winner->row).measurement.counters, metric::energy);
  }
}

std::optional<Timing> nearest_miss(const Judge& judge, std::span<const History> all) {
  std::optional<std::pair<Merit, Row>> nearest;
  for (const History& history : all) {
    if (const std::optional<Merit> merit = judge.merit(history.current);
        merit && (!nearest || *merit < nearest->first)) {
      nearest = {*merit, history.current};
    }
  }
  return nearest ? std::optional(judge.timing(nearest->second)) : std::nullopt;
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

std::optional<Gain> gain_of(const Judge& judge, const Timing& winner, const Timing& baseline) {
  if (winner.row == baseline.row) {
    return Gain{};
  }
  const Goal& goal = judge.goal();
  const std::optional<double> factor =
      baseline.figures.contains(goal.objective())
          ? advantage(goal.score_of(winner.figures), goal.score_of(baseline.figures))
          : std::nullopt;
  if (!factor) {
    return std::nullopt;
  }
  Gain gain{.factor = *factor};
  const Run& run = judge.run();
  const std::uint32_t round = run.final_round(winner.row);
  const bool raced = (round > 0 && round == run.final_round(baseline.row)) ||
                     (is_heat(run, winner.row) && is_heat(run, baseline.row));
  if (raced && baseline.objective_interval && winner.objective_interval) {
    const auto [low, high] = *winner.objective_interval;
    const auto one =
        advantage(goal.oriented(low), goal.oriented(baseline.objective_interval->high));
    const auto other =
        advantage(goal.oriented(high), goal.oriented(baseline.objective_interval->low));
    if (one && other) {
      gain.interval = Interval{std::min(*one, *other), std::max(*one, *other)};
    }
  }
  return gain;
}

void compare_with_default(Standing& standing, const Judge& judge, const History& history,
                          const Round& round) {
  standing.default_status = judge.run().status(history.current);
  if (!standing.winner || !judge.is_valid(history.current)) {
    return;
  }
  const Row row = standing.winner->row == history.current
                      ? history.current
                      : finalist_row(judge, history, round).value_or(history.current);
  const Timing baseline = judge.timing(row);
  standing.gain = gain_of(judge, *standing.winner, baseline);
  standing.default_timing = baseline;
}

}  // namespace

std::size_t tried(const Standing& standing) {
  return std::reduce(standing.counts.begin(), standing.counts.end());
}

std::size_t failed(const Standing& standing) {
  return tried(standing) - standing.counts[static_cast<std::size_t>(Status::ok)];
}

bool is_broken(const Standing& standing) {
  return tried(standing) > 0 && failed(standing) == tried(standing);
}

std::vector<Standing> standings(const Run& run, const std::optional<Goal>& goal) {
  std::vector<Standing> all;
  for (const ProblemId current : current_versions(run)) {
    std::ranges::move(standings(run, current, goal), std::back_inserter(all));
  }
  return all;
}

std::vector<Standing> standings(const Run& run, ProblemId problem,
                                const std::optional<Goal>& goal) {
  std::vector<Standing> all;
  for (const ClassId device_class : classes_of(run, problem)) {
    all.push_back(standing_on(run, problem, device_class, goal));
  }
  return all;
}

Standing standing_on(const Run& run, ProblemId problem, ClassId device_class,
                     const std::optional<Goal>& goal) {
  const SessionRecord& latest = latest_session(run, problem);
  const Judge judge(run, problem, goal ? *goal : latest_goal(run, problem));
  const std::vector<History> all = allowed_histories(run, problem, device_class, judge.goal());
  const Round round = latest_round(run, all);
  Standing standing{.problem = problem,
                    .device_class = device_class,
                    .goal = judge.goal(),
                    .finalists = ranked_finalists(judge, all, round)};
  for (const History& history : all) {
    ++standing.counts.at(static_cast<std::size_t>(run.status(history.current)));
    if (judge.has_reading(history.current)) {
      standing.metered.push_back(judge.timing(history.current));
    }
  }
  crown(standing, judge, all, round);
  if (!standing.winner) {
    standing.nearest_miss = nearest_miss(judge, all);
  }
  if (const History* history = find_history(run, all, problem, latest.default_configuration)) {
    compare_with_default(standing, judge, *history, round);
  }
  const SessionRecord& verifier =
      standing.winner ? run.sessions()[run.session(standing.winner->row)] : latest;
  standing.verified_against = verifier.verified_against;
  if (standing.winner) {
    standing.how_to_apply =
        padding_advice(run.problems()[problem].parameters, run.configuration(standing.winner->row),
                       run.classes()[device_class].backend);
  }
  return standing;
}

}  // namespace portune::analysis
