#include "analysis/history.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "analysis/changes.hpp"
#include "analysis/sizes.hpp"
#include "core/counter_columns.hpp"
#include "core/metrics/stored_metrics.hpp"
#include "core/variants.hpp"
#include "portune/random.hpp"

namespace portune::analysis {
namespace {

/// Hashes and compares a table's entries by their configurations.
class ByConfiguration {
 public:
  explicit ByConfiguration(const ParameterColumns& columns) : m_columns(&columns) {}

  std::size_t operator()(std::size_t index) const {
    std::uint64_t hash = 0;
    for (const ValueColumn& column : *m_columns) {
      hash = random_bits(hash, column.codes()[index]);
    }
    return hash;
  }

  bool operator()(std::size_t left, std::size_t right) const {
    return std::ranges::all_of(*m_columns, [&](const ValueColumn& column) {
      return column.codes()[left] == column.codes()[right];
    });
  }

 private:
  const ParameterColumns* m_columns;
};

/// `has_finals` tells for each session whether its rounds count as such.
std::vector<History> histories(const Run& run, ProblemId problem, ClassId device_class,
                               const std::vector<bool>& has_finals) {
  const ResultTable& table = run.results(problem);
  const ByConfiguration by_configuration(table.parameters);
  std::unordered_map<std::size_t, std::size_t, ByConfiguration, ByConfiguration> positions(
      table.row.size(), by_configuration, by_configuration);
  std::vector<History> found;
  for (std::size_t index = 0; index < table.row.size(); ++index) {
    if (run.class_of(table.device[index]) != device_class) {
      continue;
    }
    const Row row = table.row[index];
    const auto [position, is_new] = positions.try_emplace(index, found.size());
    History& history = is_new ? found.emplace_back() : found[position->second];
    if (table.final_round[index] > 0 && has_finals[table.session[index]]) {
      history.last_final = row;
      history.before_last_final = is_new ? std::nullopt : std::optional(history.current);
    } else {
      history.last_search = row;
    }
    if (is_new || table.status[index] == Status::wrong_result ||
        run.status(history.current) != Status::wrong_result) {
      history.current = row;
    }
  }
  return found;
}

/// For each session, whether it was the problem's and its goal is a wanted one.
std::vector<bool> sessions_where(const Run& run, ProblemId problem,
                                 const std::function<bool(const Goal&)>& is_wanted) {
  std::vector<bool> wanted(run.sessions().size());
  for (SessionId session = 0; session < wanted.size(); ++session) {
    wanted[session] =
        run.sessions()[session].problem == problem && is_wanted(goal_of(run, session));
  }
  return wanted;
}

/// Without derived metrics.
Goal recorded_goal(const Run& run, SessionId session) {
  const auto record = std::ranges::find(run.goals(), session, &GoalRecord::session);
  return record != run.goals().end() ? Goal(record->objective, record->limits) : Goal();
}

std::vector<History> allowed(std::vector<History> all, const Run& run, ProblemId problem) {
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  if (latest != run.sessions().rend()) {
    std::erase_if(all, [&](const History& history) {
      return std::ranges::binary_search(latest->excluded_rows, history.current);
    });
  }
  return all;
}

/// Drops the variants whose file has been tuned with other code since.
void drop_stale_variants(const Run& run, std::vector<SessionId>& sessions) {
  const auto problem_of = [&](SessionId id) -> const ProblemRecord& {
    return run.problems()[run.sessions()[id].problem];
  };
  std::map<std::string, SessionId> newest;
  for (const SessionId id : sessions) {
    SessionId& of_family = newest[family_name(problem_of(id))];
    of_family = std::max(of_family, id);
  }
  std::erase_if(sessions, [&](SessionId id) {
    const ProblemRecord& problem = problem_of(id);
    return !changes_besides_size(problem, problem_of(newest.at(family_name(problem)))).empty();
  });
}

}  // namespace

std::vector<History> histories(const Run& run, ProblemId problem, ClassId device_class) {
  return histories(run, problem, device_class, std::vector(run.sessions().size(), true));
}

std::vector<History> allowed_histories(const Run& run, ProblemId problem, ClassId device_class) {
  return allowed(histories(run, problem, device_class), run, problem);
}

std::vector<History> allowed_histories(const Run& run, ProblemId problem, ClassId device_class,
                                       const Goal& goal) {
  const std::vector<bool> has_finals =
      sessions_where(run, problem, [&](const Goal& held) { return held.ranks_like(goal); });
  return allowed(histories(run, problem, device_class, has_finals), run, problem);
}

CumulativeResults::CumulativeResults(const Run& run, ProblemId problem)
    : m_run(&run), m_counters(all_counters(run, problem)) {}

Measurement CumulativeResults::at(Row row) const {
  Measurement known = m_run->result(row).measurement;
  known.counters = counters_at(m_counters, m_run->index_in_table(row));
  return known;
}

std::vector<Row> current_rows(const Run& run, ProblemId problem, ClassId device_class) {
  const std::vector<History> all = histories(run, problem, device_class);
  std::vector<Row> rows(all.size());
  std::ranges::transform(all, rows.begin(), &History::current);
  return rows;
}

std::vector<Row> current_rows(const Run& run) {
  std::vector<Row> rows;
  for (const SessionId session : latest_sessions(run)) {
    const ProblemId problem = run.sessions()[session].problem;
    for (const ClassId device_class : classes_of(run, problem)) {
      const std::vector<Row> of_class = current_rows(run, problem, device_class);
      rows.insert(rows.end(), of_class.begin(), of_class.end());
    }
  }
  return rows;
}

std::vector<SessionId> latest_sessions(const Run& run) {
  std::map<std::string_view, std::size_t> positions;
  std::vector<SessionId> latest;
  for (SessionId session = 0; session < run.sessions().size(); ++session) {
    const std::string& name = run.problems()[run.sessions()[session].problem].name;
    const std::size_t position = positions.try_emplace(name, latest.size()).first->second;
    latest.resize(positions.size());
    latest[position] = session;
  }
  drop_stale_variants(run, latest);
  std::vector<SessionId> all;
  for (const SessionId session : latest) {
    const std::string& name = run.problems()[run.sessions()[session].problem].name;
    if (has_many_sizes(run, name)) {
      std::ranges::copy(sessions_by_size(run, name), std::back_inserter(all));
    } else {
      all.push_back(session);
    }
  }
  return all;
}

std::optional<ProblemId> current_version(const Run& run, std::string_view name) {
  const auto latest = std::find_if(
      run.sessions().rbegin(), run.sessions().rend(),
      [&](const SessionRecord& session) { return run.problems()[session.problem].name == name; });
  return latest == run.sessions().rend() ? std::nullopt : std::optional(latest->problem);
}

SessionId latest_session_id(const Run& run, ProblemId problem) {
  const auto latest = std::ranges::find(run.sessions().rbegin(), run.sessions().rend(), problem,
                                        &SessionRecord::problem);
  return static_cast<SessionId>(std::distance(latest, run.sessions().rend()) - 1);
}

const SessionRecord& latest_session(const Run& run, ProblemId problem) {
  return run.sessions()[latest_session_id(run, problem)];
}

Goal goal_for(const Run& run, ProblemId problem, const Goal& goal) {
  const std::span<const MetricDefinition> own = goal.derived().definitions();
  return goal.with(own.empty() ? metrics_for(run, problem)
                               : metrics_for(run, problem, {own.begin(), own.end()}));
}

Goal goal_of(const Run& run, SessionId session) {
  const Goal goal = recorded_goal(run, session);
  const auto own = std::ranges::find_if(run.metrics(), [&](const MetricsRecord& record) {
    return record.session == session && !record.added_later;
  });
  return goal.is_plain() || own == run.metrics().end()
             ? goal
             : goal.with(metrics_for(run, run.sessions()[session].problem, own->definitions));
}

Goal latest_goal(const Run& run, ProblemId problem) {
  return goal_for(run, problem, recorded_goal(run, latest_session_id(run, problem)));
}

std::vector<bool> sessions_with(const Run& run, ProblemId problem, const Goal& goal) {
  return sessions_where(run, problem, [&](const Goal& held) { return held == goal; });
}

std::vector<std::string> metrics_of(const Run& run) {
  std::set<std::string> counters;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    for (const CounterColumn& column : all_counters(run, problem)) {
      counters.insert(column.name);
    }
    for (const std::string& name : metrics_for(run, problem).names()) {
      counters.insert(name);
    }
  }
  std::vector<std::string> names = time_metrics();
  names.insert(names.end(), counters.begin(), counters.end());
  return names;
}

std::optional<ClassId> find_class(const Run& run, const DeviceClass& device_class) {
  const auto found = std::ranges::find(run.classes(), device_class);
  return found != run.classes().end()
             ? std::optional(static_cast<ClassId>(found - run.classes().begin()))
             : std::nullopt;
}

std::vector<ClassId> classes_of(const Run& run, ProblemId problem) {
  std::set<ClassId> classes;
  const auto note = [&](DeviceId device) { classes.insert(run.class_of(device)); };
  for (const SessionRecord& session : run.sessions()) {
    if (session.problem == problem) {
      std::ranges::for_each(session.devices, note);
    }
  }
  std::ranges::for_each(run.results(problem).device, note);
  return {classes.begin(), classes.end()};
}

}  // namespace portune::analysis
