// The counters that hold on any device.
#include <map>
#include <utility>
#include "core/results/counter_columns.hpp"
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parameters.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

void write_count_table(Group table, const ProblemRecord& problem,
                       std::span<const CountRecord> counts,
                       const std::vector<std::uint64_t>& rows) {
  ParameterColumns parameters(problem.parameters.size());
  std::vector<CounterColumn> counters;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    append(parameters, counts[rows[i]].configuration);
    append(counters, i, counts[rows[i]].counters);
  }
  table.add_column("row", rows);
  write_field(table, "session", rows, [&](std::uint64_t row) { return counts[row].session; });
  write_parameters(table, problem.parameters, parameters);
  Group sizes = table.add_group("sizes");
  for (const auto& size : problem.sizes) {
    write_field(sizes, size.first, rows,
                [&](std::uint64_t row) { return counts[row].sizes.at(size.first); });
  }
  write_counters(table.add_group("counters"), counters);
}

Placed<CountRecord> read_count_table(const Group& table, const ProblemRecord& problem) {
  const auto rows = table.column("row").numbers<std::uint64_t>();
  const auto sessions = read_column<SessionId>(table, "session", rows.size());
  const auto configurations = read_configurations(table, problem, rows.size());
  const auto counters = read_counters(table.group("counters"), rows.size());
  std::map<std::string, std::vector<std::int64_t>> sizes;
  for (const auto& [name, full_size] : problem.sizes) {
    sizes[name] = read_column<std::int64_t>(table.group("sizes"), name, rows.size());
  }
  Placed<CountRecord> counts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CountRecord count{.session = sessions[i],
                      .configuration = configurations[i],
                      .counters = counters_at(counters, i)};
    for (const auto& [name, values] : sizes) {
      count.sizes[name] = values[i];
    }
    counts.emplace(rows[i], std::move(count));
  }
  return counts;
}

}  // namespace

void write_counts(Group& root, const Run& run) {
  for (const auto& [problem, rows] : rows_by_problem(run, run.counts())) {
    write_count_table(problem_group(root, problem).add_group("counts"), run.problems()[problem],
                      run.counts(), rows);
  }
}

void read_counts(const Group& root, Run& run) {
  read_across_problems(root, "counts", run, [&](const Group& table, ProblemId problem) {
    return read_count_table(table, run.problems()[problem]);
  });
}

}  // namespace portune::store
