#include "store/snapshot_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/class_labels.hpp"
#include "store/snapshot_columns.hpp"
#include "store/snapshot_parameters.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

template <class T>
void write_map(Group table, const std::map<std::string, T>& map) {
  using Entry = std::pair<const std::string, T>;
  write_field(table, "name", map, &Entry::first);
  write_field(table, "value", map, &Entry::second);
}

template <class T>
std::map<std::string, T> read_map(const Group& table) {
  const std::vector<std::string> names = table.column("name").texts();
  std::vector<T> values = read_column<T>(table, "value", names.size());
  std::map<std::string, T> map;
  for (std::size_t i = 0; i < names.size(); ++i) {
    map.emplace(names[i], std::move(values[i]));
  }
  return map;
}

template <class T>
const T& referent(const std::vector<T>& items, std::size_t number, const Group& referrer) {
  if (number >= items.size()) {
    throw hdf5::Error(fmt::format("{}: {} refers to nothing", referrer.path(), number));
  }
  return items[number];
}

void write_configuration(Group table, const ProblemRecord& problem, const Values& configuration) {
  ParameterColumns columns(problem.parameters.size());
  append(columns, configuration);
  write_parameters(table, problem.parameters, columns);
}

void write_classes(Group table, const std::vector<DeviceClass>& classes) {
  write_field(table, "model", classes, &DeviceClass::model);
  write_field(table, "kind", classes, [](const DeviceClass& device) {
    return std::string(device_kind_names.at(static_cast<std::size_t>(device.kind)));
  });
  write_field(table, "backend", classes, &DeviceClass::backend);
  write_field(table, "runtime", classes, &DeviceClass::runtime);
  write_field(table, "driver", classes, &DeviceClass::driver);
  write_field(table, "compute_units", classes, &DeviceClass::compute_units);
  write_field(table, "power_limit_w", classes, &DeviceClass::power_limit_w).set("units", "W");
}

std::vector<DeviceClass> read_classes(const Group& table) {
  std::vector<DeviceClass> classes;
  for (const std::string& kind : table.column("kind").texts()) {
    // Run::add refuses the number that an unknown name gets.
    classes.emplace_back().kind = static_cast<DeviceKind>(
        std::ranges::find(device_kind_names, kind) - device_kind_names.begin());
  }
  read_field(table, "model", classes, &DeviceClass::model);
  read_field(table, "backend", classes, &DeviceClass::backend);
  read_field(table, "runtime", classes, &DeviceClass::runtime);
  read_field(table, "driver", classes, &DeviceClass::driver);
  read_field(table, "compute_units", classes, &DeviceClass::compute_units);
  read_field(table, "power_limit_w", classes, &DeviceClass::power_limit_w);
  return classes;
}

void write_session(Group& group, const SessionRecord& session, const ProblemRecord& problem) {
  group.set("problem", session.problem);
  group.set("started_s", session.started);
  group.set("version", session.version);
  group.set("strategy", session.strategy);
  group.set("seed", session.seed);
  group.set("launch_timeout_s", session.launch_timeout_s);
  group.set("compile_timeout_s", session.compile_timeout_s);
  group.set("verified_against", session.verified_against);
  group.add_column("command", session.command);
  group.add_column("devices", session.devices);
  group.add_column("excluded_rows", session.excluded_rows);
  if (!session.default_configuration.empty()) {
    write_configuration(group.add_group("default"), problem, session.default_configuration);
  }
}

SessionRecord read_session(const Group& group, const std::vector<ProblemRecord>& problems) {
  SessionRecord session;
  session.problem = group.number<ProblemId>("problem");
  session.started = group.number<double>("started_s");
  session.version = group.text("version");
  session.strategy = group.text("strategy");
  session.seed = group.number<std::uint64_t>("seed");
  session.launch_timeout_s = group.number<double>("launch_timeout_s");
  session.compile_timeout_s = group.number<double>("compile_timeout_s");
  session.verified_against = group.text("verified_against");
  session.command = group.column("command").texts();
  session.devices = group.column("devices").numbers<DeviceId>();
  session.excluded_rows = group.column("excluded_rows").numbers<std::uint64_t>();
  session.files = read_map<std::string>(group.group("files"));
  if (group.has("default")) {
    const ProblemRecord& problem = referent(problems, session.problem, group);
    session.default_configuration = read_configurations(group.group("default"), problem, 1).front();
  }
  return session;
}

void write_work(Group group, const Work& work) {
  group.set("amount", work.amount);
  group.set("unit", work.unit);
  group.set("bytes", work.bytes);
  group.set("operations", work.operations);
}

Work read_work(const Group& group) {
  return {.amount = group.number<double>("amount"),
          .unit = group.text("unit"),
          .bytes = group.number<double>("bytes"),
          .operations = group.number<double>("operations")};
}

}  // namespace

void write_problem(Group& group, const ProblemRecord& problem) {
  group.set("name", problem.name);
  group.add_column("parameter_names", problem.parameters);
  write_map(group.add_group("identity"), problem.identity);
  write_map(group.add_group("sizes"), problem.sizes);
  if (problem.work) {
    write_work(group.add_group("work"), *problem.work);
  }
}

ProblemRecord read_problem(const Group& group) {
  ProblemRecord problem;
  problem.name = group.text("name");
  problem.parameters = group.column("parameter_names").texts();
  problem.identity = read_map<std::string>(group.group("identity"));
  problem.sizes = read_map<std::int64_t>(group.group("sizes"));
  if (group.has("work")) {
    problem.work = read_work(group.group("work"));
  }
  return problem;
}

void write_devices(Group& root, const Run& run) {
  write_classes(root.add_group("classes"), run.classes());
  std::vector<ClassId> classes(run.devices().size());
  for (DeviceId id = 0; id < classes.size(); ++id) {
    classes[id] = run.class_of(id);
  }
  Group table = root.add_group("devices");
  table.add_column("class", classes);
  write_field(table, "host", run.devices(), &DeviceRecord::host);
  write_field(table, "address", run.devices(), &DeviceRecord::address);
  write_field(table, "cores", run.devices(), &DeviceRecord::cores);
}

void read_devices(const Group& root, Run& run) {
  const std::vector<DeviceClass> classes = read_classes(root.group("classes"));
  const Group table = root.group("devices");
  std::vector<DeviceRecord> devices;
  for (const ClassId id : table.column("class").numbers<ClassId>()) {
    devices.emplace_back().device_class = referent(classes, id, table);
  }
  read_field(table, "host", devices, &DeviceRecord::host);
  read_field(table, "address", devices, &DeviceRecord::address);
  read_field(table, "cores", devices, &DeviceRecord::cores);
  for (DeviceRecord& device : devices) {
    run.add(std::move(device));
  }
}

void write_sessions(Group& root, const Run& run) {
  const std::vector<SessionRecord>& sessions = run.sessions();
  Group groups = root.add_group("sessions");
  for (const SessionRecord& session : sessions) {
    Group group = groups.add_group(std::to_string(&session - sessions.data()));
    write_session(group, session, run.problems()[session.problem]);
    // A run that is resumed a hundred times holds its sources once.
    const SessionRecord& first = *std::ranges::find(sessions, session.files, &SessionRecord::files);
    if (&first == &session) {
      write_map(group.add_group("files"), session.files);
    } else {
      group.add_link("files",
                     groups.group(std::to_string(&first - sessions.data())).group("files"));
    }
  }
}

void read_sessions(const Group& root, Run& run) {
  const Group groups = root.group("sessions");
  for (std::size_t id = 0, count = groups.member_count(); id < count; ++id) {
    run.add(read_session(groups.group(std::to_string(id)), run.problems()));
  }
}

void write_attempts(Group& root, const Run& run) {
  const std::vector<AttemptRecord>& attempts = run.attempts();
  std::map<ProblemId, std::vector<std::uint64_t>> rows_by_problem;
  for (std::size_t row = 0; row < attempts.size(); ++row) {
    rows_by_problem[run.sessions()[attempts[row].session].problem].push_back(row);
  }
  for (const auto& [problem, rows] : rows_by_problem) {
    const std::vector<std::string>& names = run.problems()[problem].parameters;
    ParameterColumns columns(names.size());
    for (const std::uint64_t row : rows) {
      append(columns, attempts[row].configuration);
    }
    Group table = problem_group(root, problem).add_group("attempts");
    table.add_column("row", rows);
    write_field(table, "session", rows, [&](std::uint64_t row) { return attempts[row].session; });
    write_field(table, "device", rows, [&](std::uint64_t row) { return attempts[row].device; });
    write_parameters(table, names, columns);
  }
}

void read_attempts(const Group& root, Run& run) {
  std::multimap<std::uint64_t, AttemptRecord> attempts_by_row;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    if (!problem_group(root, problem).has("attempts")) {
      continue;
    }
    const Group table = problem_group(root, problem).group("attempts");
    const auto rows = table.column("row").numbers<std::uint64_t>();
    const auto sessions = read_column<SessionId>(table, "session", rows.size());
    const auto devices = read_column<DeviceId>(table, "device", rows.size());
    const auto configurations = read_configurations(table, run.problems()[problem], rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      attempts_by_row.emplace(rows[i], AttemptRecord{sessions[i], devices[i], configurations[i]});
    }
  }
  for (const auto& [row, attempt] : attempts_by_row) {
    run.add(attempt);
  }
}

}  // namespace portune::store
