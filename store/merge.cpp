#include "store/merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "core/support/wire.hpp"
#include "store/import/recording.hpp"

namespace portune::store {
namespace {

/// Other tools do not agree on the order of parameters, and a foreign name may have got a number.
bool is_same_problem(const ProblemRecord& left, const ProblemRecord& right) {
  return left.identity == right.identity && left.sizes == right.sizes &&
         (is_imported(left) ? std::ranges::is_permutation(left.parameters, right.parameters)
                            : left.name == right.name && left.parameters == right.parameters);
}

/// The position of the first of `known` that `matches`, or their count.
template <class T, class Matches>
std::uint32_t position_in(const std::vector<T>& known, Matches matches) {
  return static_cast<std::uint32_t>(std::ranges::find_if(known, matches) - known.begin());
}

/// A file does not keep the order of a record's counters.
std::vector<Counter> sorted(std::vector<Counter> counters) {
  std::ranges::sort(counters, {}, [](const Counter& counter) { return Counter::fields(counter); });
  return counters;
}

/// One of the runs, and what its numbers stand for in the merged one.
struct Source {
  const Run* run = nullptr;
  std::vector<ProblemId> problems;
  /// For each problem, where each of the merged problem's parameters is among its own.
  std::vector<std::vector<std::size_t>> parameter_places;
  std::vector<DeviceId> devices;
  /// For each session, the Part that stands for it.
  std::vector<std::size_t> parts;
  /// For each session, its results.
  std::vector<std::vector<Row>> rows;

  /// With its values in the order of the merged problem's parameters.
  [[nodiscard]] Values arranged(ProblemId problem, Values configuration) const {
    Values values;
    for (const std::size_t place : parameter_places[problem]) {
      values.push_back(std::move(configuration[place]));
    }
    return values;
  }

  /// In the merged run's terms, but for its session and its round.
  [[nodiscard]] ResultRecord result(Row row) const {
    ResultRecord record = run->result(row);
    record.device = devices[record.device];
    record.configuration = arranged(run->problem(row), std::move(record.configuration));
    return record;
  }

  /// Equal for copies of one result, whatever merges they have been through.
  [[nodiscard]] std::string fingerprint(Row row) const {
    ResultRecord record = result(row);
    record.session = 0;
    record.final_round = 0;
    record.measurement.counters = sorted(std::move(record.measurement.counters));
    return wire::encode(record);
  }
};

/// A session of the merged run, as the fullest copy of it.
struct Part {
  const Source* source = nullptr;
  SessionId session = 0;
  /// When it started, or when an earlier session of its run did if the clock was set back.
  double time = 0;
  /// Where its results begin in the merged run.
  Row first_row = 0;
  /// Its number there.
  SessionId merged_session = 0;

  [[nodiscard]] const std::vector<Row>& rows() const { return source->rows[session]; }
  [[nodiscard]] const SessionRecord& record() const { return source->run->sessions()[session]; }
};

/// Whether one's results begin with all of the other's.
bool are_copies(const Part& left, const Part& right) {
  const auto is_same = [&](Row left_row, Row right_row) {
    return left.source->fingerprint(left_row) == right.source->fingerprint(right_row);
  };
  const auto [left_end, right_end] = std::ranges::mismatch(left.rows(), right.rows(), is_same);
  return left_end == left.rows().end() || right_end == right.rows().end();
}

class Merger {
 public:
  explicit Merger(std::span<const Run* const> runs) : m_sources(runs.size()) {
    for (const Run* run : runs) {
      for (const ProblemRecord& problem : run->problems()) {
        if (!is_imported(problem)) {
          m_names.insert(problem.name);
        }
      }
    }
    for (std::size_t i = 0; i < runs.size(); ++i) {
      m_sources[i].run = runs[i];
      add_problems(m_sources[i]);
      add_devices(m_sources[i]);
      m_merged.new_results.push_back(gather_parts(m_sources[i]));
    }
  }

  [[nodiscard]] Merged finish() &&;

 private:
  void add_problems(Source& source);
  void add_devices(Source& source);
  /// Returns how many results are new.
  std::size_t gather_parts(Source& source);
  void add_session(const Part& part);
  void add_results(const Part& part, SessionId session);
  void add_probes(const Source& source);
  /// Takes those of every copy of a session, since another machine may have counted for it.
  /// Returns how many are new.
  std::size_t add_counts(const Source& source);
  void add_splits();
  /// Likewise, since metrics may have been added to any copy.
  void add_metrics();
  [[nodiscard]] std::vector<std::uint64_t> excluded_rows(const Part& part) const;

  Merged m_merged;
  std::vector<Source> m_sources;
  std::vector<Part> m_parts;
  /// The parts of each problem that started at each time: those that could be copies.
  std::map<std::pair<ProblemId, double>, std::vector<std::size_t>> m_look_alikes;
  /// Our problems keep their names, since resuming goes by them.
  std::set<std::string> m_names;
  std::map<std::pair<ProblemId, ClassId>, std::uint32_t> m_round_counts;
  /// The encodings of those that were added.
  std::set<std::string> m_probes;
  std::set<std::string> m_counts;
};

void Merger::add_problems(Source& source) {
  const std::vector<ProblemRecord>& known = m_merged.run.problems();
  for (const ProblemRecord& problem : source.run->problems()) {
    const ProblemId id =
        position_in(known, [&](const auto& other) { return is_same_problem(problem, other); });
    if (id == known.size()) {
      ProblemRecord named = problem;
      for (std::size_t count = 2; is_imported(named) && !m_names.insert(named.name).second;) {
        named.name = numbered_name(problem.identity.at(imported), count++);
      }
      m_merged.run.add(named);
    }
    source.problems.push_back(id);
    std::vector<std::size_t>& places = source.parameter_places.emplace_back();
    for (const std::string& name : known[id].parameters) {
      places.push_back(position_in(problem.parameters, [&](auto& own) { return own == name; }));
    }
  }
}

void Merger::add_devices(Source& source) {
  const std::vector<DeviceRecord>& known = m_merged.run.devices();
  for (const DeviceRecord& device : source.run->devices()) {
    source.devices.push_back(position_in(known, [&](auto& other) { return other == device; }));
    if (source.devices.back() == known.size()) {
      m_merged.run.add(device);
    }
  }
}

std::size_t Merger::gather_parts(Source& source) {
  const Run& run = *source.run;
  source.rows.resize(run.sessions().size());
  for (Row row = 0; row < run.result_count(); ++row) {
    source.rows[run.session(row)].push_back(row);
  }
  std::size_t new_results = 0;
  double time = 0;
  for (SessionId session = 0; session < run.sessions().size(); ++session) {
    const SessionRecord& record = run.sessions()[session];
    time = std::max(time, record.started);
    const Part part{.source = &source, .session = session, .time = time};
    std::vector<std::size_t>& alike =
        m_look_alikes[{source.problems[record.problem], record.started}];
    const std::size_t copy =
        position_in(alike, [&](std::size_t other) { return are_copies(m_parts[other], part); });
    if (copy == alike.size()) {
      alike.push_back(m_parts.size());
      m_parts.push_back(part);
      new_results += part.rows().size();
    } else if (Part& known = m_parts[alike[copy]]; part.rows().size() > known.rows().size()) {
      new_results += part.rows().size() - known.rows().size();
      known = part;
    }
    source.parts.push_back(alike[copy]);
  }
  return new_results;
}

Merged Merger::finish() && {
  std::vector<Part*> in_order;
  in_order.reserve(m_parts.size());
  for (Part& part : m_parts) {
    in_order.push_back(&part);
  }
  std::ranges::stable_sort(in_order, {}, &Part::time);
  SessionId next_session = 0;
  for (Row next = 0; Part * part : in_order) {
    part->merged_session = next_session++;
    part->first_row = next;
    next += part->rows().size();
  }
  for (const Part* part : in_order) {
    add_session(*part);
  }
  for (const Source& source : m_sources) {
    add_probes(source);
    m_merged.new_counts.push_back(add_counts(source));
  }
  add_splits();
  add_metrics();
  return std::move(m_merged);
}

void Merger::add_session(const Part& part) {
  const Source& source = *part.source;
  const SessionId id = part.merged_session;
  SessionRecord session = part.record();
  session.problem = source.problems[session.problem];
  for (DeviceId& device : session.devices) {
    device = source.devices[device];
  }
  session.excluded_rows = excluded_rows(part);
  m_merged.run.add(session);
  add_results(part, id);
  for (const AttemptRecord& attempt : source.run->attempts()) {
    if (attempt.session == part.session) {
      m_merged.run.add(AttemptRecord{id, source.devices[attempt.device], attempt.configuration});
    }
  }
  for (const GoalRecord& goal : source.run->goals()) {
    if (goal.session == part.session) {
      m_merged.run.add(GoalRecord{id, goal.objective, goal.limits});
    }
  }
}

void Merger::add_probes(const Source& source) {
  for (const ProbeRecord& probe : source.run->probes()) {
    const DeviceId device = source.devices[probe.device];
    if (m_probes.insert(wire::encode(ProbeRecord{device, sorted(probe.attributes)})).second) {
      m_merged.run.add(ProbeRecord{device, probe.attributes});
    }
  }
}

std::size_t Merger::add_counts(const Source& source) {
  const std::size_t known = m_counts.size();
  for (CountRecord count : source.run->counts()) {
    const ProblemId problem = source.run->sessions()[count.session].problem;
    count.session = m_parts[source.parts[count.session]].merged_session;
    count.configuration = source.arranged(problem, std::move(count.configuration));
    const CountRecord canonical{count.session, count.configuration, count.sizes,
                                sorted(count.counters)};
    if (m_counts.insert(wire::encode(canonical)).second) {
      m_merged.run.add(count);
    }
  }
  return m_counts.size() - known;
}

void Merger::add_splits() {
  std::set<std::string> known;
  std::multimap<double, SplitRecord> by_start;
  for (const Source& source : m_sources) {
    const std::size_t before = known.size();
    for (SplitRecord job : source.run->splits()) {
      for (PartRecord& part : job.parts) {
        part.device = source.devices[part.device];
        part.configuration = source.arranged(job.problem, std::move(part.configuration));
      }
      job.problem = source.problems[job.problem];
      if (known.insert(wire::encode(job)).second) {
        by_start.emplace(job.started, job);
      }
    }
    m_merged.new_splits.push_back(known.size() - before);
  }
  for (auto& [started, job] : by_start) {
    m_merged.run.add(std::move(job));
  }
}

void Merger::add_metrics() {
  std::multimap<SessionId, MetricsRecord> by_session;
  std::multiset<std::string> known;
  for (const Source& source : m_sources) {
    // One run may go back to an earlier definition, so repeats within it are kept.
    std::multiset<std::string> own;
    for (MetricsRecord record : source.run->metrics()) {
      record.session = m_parts[source.parts[record.session]].merged_session;
      const std::string encoded = *own.insert(wire::encode(record));
      if (own.count(encoded) > known.count(encoded)) {
        known.insert(encoded);
        by_session.emplace(record.session, std::move(record));
      }
    }
  }
  for (const auto& [session, record] : by_session) {
    m_merged.run.add(record);
  }
}

void Merger::add_results(const Part& part, SessionId session) {
  const ProblemId problem = m_merged.run.sessions()[session].problem;
  std::map<std::pair<ClassId, std::uint32_t>, std::uint32_t> new_rounds;
  for (const Row row : part.rows()) {
    ResultRecord record = part.source->result(row);
    record.session = session;
    if (record.final_round > 0) {
      const ClassId device_class = m_merged.run.class_of(record.device);
      std::uint32_t& round = new_rounds[{device_class, record.final_round}];
      if (round == 0) {
        round = ++m_round_counts[{problem, device_class}];
      }
      record.final_round = round;
    }
    m_merged.run.add(record);
  }
}

std::vector<std::uint64_t> Merger::excluded_rows(const Part& part) const {
  const Source& source = *part.source;
  std::vector<std::uint64_t> rows;
  for (const Row row : part.record().excluded_rows) {
    if (row < source.run->result_count()) {
      const SessionId session = source.run->session(row);
      const std::vector<Row>& siblings = source.rows[session];
      const auto offset = std::ranges::lower_bound(siblings, row) - siblings.begin();
      rows.push_back(m_parts[source.parts[session]].first_row + static_cast<Row>(offset));
    }
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

Merged merge(std::span<const Run* const> runs) { return Merger(runs).finish(); }

}  // namespace portune::store
