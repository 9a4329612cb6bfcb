// The configurations that were about to run alone.
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parameters.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

Placed<AttemptRecord> read_attempt_table(const Group& table, const ProblemRecord& problem) {
  const auto rows = table.column("row").numbers<std::uint64_t>();
  const auto sessions = read_column<SessionId>(table, "session", rows.size());
  const auto devices = read_column<DeviceId>(table, "device", rows.size());
  const auto configurations = read_configurations(table, problem, rows.size());
  Placed<AttemptRecord> attempts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    attempts.emplace(rows[i], AttemptRecord{sessions[i], devices[i], configurations[i]});
  }
  return attempts;
}

}  // namespace

void write_attempts(Group& root, const Run& run) {
  const std::vector<AttemptRecord>& attempts = run.attempts();
  for (const auto& [problem, rows] : rows_by_problem(run, attempts)) {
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
  read_across_problems(root, "attempts", run, [&](const Group& table, ProblemId problem) {
    return read_attempt_table(table, run.problems()[problem]);
  });
}

}  // namespace portune::store
