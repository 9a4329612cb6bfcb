// The sessions, with what is needed to repeat them.
#include <algorithm>
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parameters.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

void write_configuration(Group table, const ProblemRecord& problem, const Values& configuration) {
  ParameterColumns columns(problem.parameters.size());
  append(columns, configuration);
  write_parameters(table, problem.parameters, columns);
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

}  // namespace

void write_sessions(Group& root, const Run& run) {
  const std::vector<SessionRecord>& sessions = run.sessions();
  Group groups = root.add_group("sessions");
  for (const SessionRecord& session : sessions) {
    Group group = add_numbered(groups);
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
  for_each_numbered(root.group("sessions"),
                    [&](const Group& group) { run.add(read_session(group, run.problems())); });
}

}  // namespace portune::store
