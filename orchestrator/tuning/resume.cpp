#include "orchestrator/tuning/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "analysis/changes.hpp"
#include "analysis/history.hpp"
#include "analysis/sizes.hpp"
#include "core/results/session_terms.hpp"
#include "orchestrator/tuning/counting.hpp"
#include "orchestrator/tuning/sensors.hpp"

namespace portune::orchestrator {
namespace {

using analysis::differences;

void note_changed_classes(const Run& run, ProblemId problem, std::span<const DeviceClass> classes,
                          std::vector<std::string>& notes) {
  std::vector<DeviceClass> stored;
  for (const ClassId id : analysis::classes_of(run, problem)) {
    stored.push_back(run.classes()[id]);
  }
  for (const DeviceClass& now : classes) {
    const auto before = std::find_if(stored.rbegin(), stored.rend(), [&](const DeviceClass& known) {
      return known.model == now.model && std::ranges::count(classes, known) == 0;
    });
    if (before != stored.rend() && std::ranges::count(stored, now) == 0) {
      notes.push_back(fmt::format(
          "{} has changed ({}), so it is measured afresh; its earlier results stay in the file",
          now.model, fmt::join(differences(*before, now), "; ")));
    }
  }
}

bool deserves_retry(const Run& run, Row row, const worker::MeasuringSettings& settings) {
  const SessionRecord& session = run.sessions()[run.session(row)];
  return run.status(row) == Status::timeout &&
         (settings.launch_timeout.count() > session.launch_timeout_s ||
          settings.compile_timeout.count() > session.compile_timeout_s);
}

/// It failed while an inactive parameter rested at another value, which may have been the cause.
bool failed_at_other_rest(const Run& run, Row row, const Space& space) {
  if (run.status(row) == Status::ok) {
    return false;
  }
  const Values configuration = run.configuration(row);
  const std::optional<PointIndex> point = space.find(configuration);
  return point && space.at(*point) != configuration;
}

/// Energy aside, which the search reads where it sees fit.
bool lacks_counter_of(const analysis::Goal& goal, const Measurement& measurement) {
  return std::ranges::any_of(goal.inputs(), [&](const std::string& name) {
    return !analysis::is_metered(name) && std::ranges::count(metric::member_times, name) == 0 &&
           !value_of(measurement.counters, name);
  });
}

bool lacks_wanted_counter(const TuningPlan& plan, const PlannedDevice& device,
                          const Measurement& stored) {
  const worker::MeasuringSettings& settings = plan.briefing.settings;
  return (settings.end_to_end && !value_of(stored.counters, metric::end_to_end)) ||
         (settings.counters &&
          (!is_fully_watched(stored, device) || lacks_counter_of(plan.search.goal, stored)));
}

/// The valid results that lack an end-to-end time that the plan wants or, if it wants counters,
/// those of one of the device's instruments or one that the goal needs. The fastest is last.
std::vector<PointIndex> unwatched_points(const Run& run, ProblemId problem, ClassId device_class,
                                         const PlannedDevice& device, const TuningPlan& plan) {
  if (!(plan.briefing.settings.counters || plan.briefing.settings.end_to_end) || plan.alone) {
    return {};
  }
  const analysis::CumulativeResults results(run, problem);
  std::vector<Row> rows;
  for (const analysis::History& history : analysis::allowed_histories(run, problem, device_class)) {
    const Measurement stored = results.at(history.current);
    if (stored.status == Status::ok && lacks_wanted_counter(plan, device, stored)) {
      rows.push_back(history.current);
    }
  }
  std::ranges::sort(rows, std::greater(), [&](Row row) { return run.time_ms(row); });
  std::vector<PointIndex> points;
  for (const Row row : rows) {
    if (const std::optional<PointIndex> point = plan.space.find(run.configuration(row))) {
      points.push_back(*point);
    }
  }
  return points;
}

void note_unwatched(const Run& run, ProblemId problem, std::span<const PlannedDevice> devices,
                    const TuningPlan& plan, std::vector<std::string>& notes) {
  std::size_t count = 0;
  for (const DeviceClass& device_class : classes_in(devices)) {
    if (const std::optional<ClassId> id = analysis::find_class(run, device_class)) {
      count += unwatched_points(run, problem, *id, first_of(devices, device_class), plan).size();
    }
  }
  if (count > 0) {
    notes.push_back(fmt::format("stored results that lack counters are measured again: {}", count));
  }
}

/// The latest session under the problem's name. Among many sizes, only its own size counts.
std::optional<SessionId> predecessor_of(const TuningPlan& plan, const Run& run) {
  const bool has_many =
      is_one_of_many(plan.briefing.bundle) || analysis::has_many_sizes(run, plan.problem.name);
  for (auto id = static_cast<SessionId>(run.sessions().size()); id-- > 0;) {
    const ProblemRecord& stored = run.problems()[run.sessions()[id].problem];
    if (stored.name == plan.problem.name && (!has_many || stored.sizes == plan.problem.sizes)) {
      return id;
    }
  }
  return std::nullopt;
}

/// The results that count, in the order in which they came, which the leaderboard goes by.
std::vector<Row> rows_to_restore(const Run& run, ProblemId problem, ClassId device_class) {
  std::vector<Row> rows;
  for (const analysis::History& history : analysis::allowed_histories(run, problem, device_class)) {
    // A finalist's search time comes where it did at first, so that a strategy which stopped
    // finds no reason to go on.
    for (const std::optional<Row> earlier : {history.last_search, history.last_final}) {
      if (earlier && *earlier < history.current) {
        rows.push_back(*earlier);
      }
    }
    rows.push_back(history.current);
  }
  std::ranges::sort(rows);
  return rows;
}

void restore_fatal_attempts(Search& search, const Run& run, ProblemId problem, ClassId device_class,
                            const TuningPlan& plan, const std::map<Values, SessionId>& answered) {
  for (const AttemptRecord& attempt : run.attempts()) {
    const std::optional<PointIndex> point = run.sessions()[attempt.session].problem == problem
                                                ? plan.space.find(attempt.configuration)
                                                : std::nullopt;
    const auto answer = answered.find(attempt.configuration);
    const bool fatal = answer == answered.end() || answer->second < attempt.session;
    if (point && fatal && !plan.alone && run.class_of(attempt.device) == device_class) {
      search.record_fatal_attempt(*point);
    }
  }
}

}  // namespace

std::optional<ProblemId> find_version(const Run& run, const ProblemRecord& problem) {
  const auto found = std::ranges::find_if(run.problems(), [&](const ProblemRecord& stored) {
    return stored.name == problem.name && differences(stored, problem).empty();
  });
  return found == run.problems().end()
             ? std::nullopt
             : std::optional(static_cast<ProblemId>(found - run.problems().begin()));
}

std::vector<std::string> staleness_notes(const Run& run, const TuningPlan& plan,
                                         std::span<const PlannedDevice> devices) {
  const ProblemRecord& problem = plan.problem;
  std::vector<std::string> notes;
  const std::optional<ProblemId> version = find_version(run, problem);
  if (version) {
    note_changed_classes(run, *version, classes_in(devices), notes);
    note_unwatched(run, *version, devices, plan, notes);
  }
  if (const std::optional<SessionId> session = predecessor_of(plan, run)) {
    if (const ProblemId latest = run.sessions()[*session].problem; latest != version) {
      notes.push_back(fmt::format(
          "changed since the last run: {}. Its results stay in the file, and are not reused{}",
          fmt::join(differences(run.problems()[latest], problem), ", "),
          version ? "; those of an earlier run with this version are" : ""));
    }
  }
  return notes;
}

std::vector<std::uint64_t> excluded_rows(const Run& run, ProblemId problem, const Space& allowed) {
  std::vector<std::uint64_t> rows;
  std::ranges::copy_if(run.results(problem).row, std::back_inserter(rows),
                       [&](Row row) { return !allowed.find(run.configuration(row)); });
  return rows;
}

void keep_default(TuningPlan& plan, const Run& run) {
  if (const std::optional<SessionId> id = predecessor_of(plan, run)) {
    const SessionRecord& session = run.sessions()[*id];
    const ProblemRecord& stored = run.problems()[session.problem];
    if (stored.parameters == plan.problem.parameters &&
        plan.possible_defaults.find(session.default_configuration)) {
      choose_default(plan, session.default_configuration);
    }
  }
}

void restore(Search& search, const Run& run, ProblemId problem, const PlannedDevice& device,
             const TuningPlan& plan) {
  const ClassId device_class = analysis::find_class(run, device.placed.info.device_class).value();
  search.calibrate(run.attributes_of(device_class), stored_counts(run, problem));
  const analysis::CumulativeResults results(run, problem);
  const std::vector<bool> had_this_goal = analysis::sessions_with(run, problem, plan.search.goal);
  std::vector<PointIndex> again = unwatched_points(run, problem, device_class, device, plan);
  const std::set<PointIndex> awaited(again.begin(), again.end());
  // A strategy hears of a point once, and would take one that the goal cannot judge for a failure.
  const auto is_premature = [&](const Values& configuration, const Measurement& stored) {
    const std::optional<PointIndex> point = plan.space.find(configuration);
    return point && awaited.contains(*point) && lacks_counter_of(plan.search.goal, stored);
  };
  // The winner is shown as it was in its final, which would lack what is now gathered.
  const bool finals_stand = again.empty();
  // The session of each timeout that is retried. Attempts up to then did not end in a death.
  std::map<Values, SessionId> answered;
  for (const Row row : rows_to_restore(run, problem, device_class)) {
    const Values configuration = run.configuration(row);
    if (deserves_retry(run, row, plan.briefing.settings) ||
        failed_at_other_rest(run, row, plan.space)) {
      answered[configuration] = run.session(row);
    } else if (!(plan.alone && plan.space.find(configuration))) {
      const bool round_counts = finals_stand && had_this_goal[run.session(row)];
      if (const Measurement stored = results.at(row); !is_premature(configuration, stored)) {
        search.record(configuration, round_counts ? run.final_round(row) : 0, stored);
      }
      if (!round_counts) {
        search.skip_round(run.final_round(row));
      }
    }
  }

  search.measure_again(std::move(again));
  restore_fatal_attempts(search, run, problem, device_class, plan, answered);
}

}  // namespace portune::orchestrator
