// Split jobs, as four tables in each problem that has any.
#include <fmt/core.h>

#include <map>
#include <utility>

#include "store/snapshot/columns.hpp"
#include "store/snapshot/parameters.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

/// A problem's jobs by their positions among those of all problems.
using Jobs = std::map<std::uint64_t, SplitRecord>;

/// Adds a table with a row for each entry of each job's `list`, and returns it with those entries.
template <class T>
std::pair<Group, std::vector<T>> add_list_table(Group& splits, const std::string& name,
                                                const Jobs& jobs,
                                                std::vector<T> SplitRecord::*list) {
  std::vector<std::uint64_t> owners;
  std::vector<T> entries;
  for (const auto& [number, job] : jobs) {
    entries.insert(entries.end(), (job.*list).begin(), (job.*list).end());
    owners.resize(entries.size(), number);
  }
  Group table = splits.add_group(name);
  table.add_column("job", owners);
  return {std::move(table), std::move(entries)};
}

template <class T>
void hand_out(const Group& table, std::vector<T> entries, Jobs& jobs,
              std::vector<T> SplitRecord::*list) {
  const auto owners = read_column<std::uint64_t>(table, "job", entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto owner = jobs.find(owners[i]);
    if (owner == jobs.end()) {
      throw hdf5::Error(fmt::format("{}: there is no job {}", table.path(), owners[i]));
    }
    (owner->second.*list).push_back(std::move(entries[i]));
  }
}

void write_job_table(Group table, const Jobs& jobs) {
  const auto write = [&](const std::string& name, auto field) {
    return write_field(table, name, jobs, [&](const auto& job) { return job.second.*field; });
  };
  write_field(table, "job", jobs, &Jobs::value_type::first);
  write("started_s", &SplitRecord::started).set("units", "s");
  write("version", &SplitRecord::version);
  write("basis", &SplitRecord::basis);
  write("predicted_ms", &SplitRecord::predicted_ms).set("units", "ms");
  write("measured_ms", &SplitRecord::measured_ms).set("units", "ms");
  write("rebalances", &SplitRecord::rebalances);
}

Jobs read_job_table(const Group& table, ProblemId problem) {
  const auto numbers = table.column("job").numbers<std::uint64_t>();
  std::vector<SplitRecord> records(numbers.size(), {.problem = problem});
  read_field(table, "started_s", records, &SplitRecord::started);
  read_field(table, "version", records, &SplitRecord::version);
  read_field(table, "basis", records, &SplitRecord::basis);
  read_field(table, "predicted_ms", records, &SplitRecord::predicted_ms);
  read_field(table, "measured_ms", records, &SplitRecord::measured_ms);
  read_field(table, "rebalances", records, &SplitRecord::rebalances);
  Jobs jobs;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    jobs.emplace(numbers[i], std::move(records[i]));
  }
  check_length(table, jobs.size(), numbers.size());
  return jobs;
}

void write_part_table(Group& splits, const Jobs& jobs, const ProblemRecord& problem) {
  auto [table, parts] = add_list_table(splits, "parts", jobs, &SplitRecord::parts);
  write_field(table, "device", parts, &PartRecord::device);
  write_field(table, "node", parts, &PartRecord::node);
  write_field(table, "slices", parts, &PartRecord::slices);
  write_field(table, "predicted_ms", parts, &PartRecord::predicted_ms).set("units", "ms");
  write_field(table, "measured_ms", parts, &PartRecord::measured_ms).set("units", "ms");
  ParameterColumns parameters(problem.parameters.size());
  for (const PartRecord& part : parts) {
    append(parameters, part.configuration);
  }
  write_parameters(table, problem.parameters, parameters);
}

std::vector<PartRecord> read_part_table(const Group& table, const ProblemRecord& problem) {
  std::vector<PartRecord> parts;
  for (Values& configuration : read_configurations(table, problem, table.column("job").size())) {
    parts.push_back({.configuration = std::move(configuration)});
  }
  read_field(table, "device", parts, &PartRecord::device);
  read_field(table, "node", parts, &PartRecord::node);
  read_field(table, "slices", parts, &PartRecord::slices);
  read_field(table, "predicted_ms", parts, &PartRecord::predicted_ms);
  read_field(table, "measured_ms", parts, &PartRecord::measured_ms);
  return parts;
}

void write_jobs(Group splits, const Jobs& jobs, const ProblemRecord& problem) {
  write_job_table(splits.add_group("jobs"), jobs);
  write_part_table(splits, jobs, problem);

  auto [commands, words] = add_list_table(splits, "commands", jobs, &SplitRecord::command);
  commands.add_column("word", words);

  auto [scaling, times] =
      add_list_table(splits, "scaling", jobs, &SplitRecord::predicted_by_nodes_ms);
  std::vector<std::uint32_t> nodes;
  for (const auto& [number, job] : jobs) {
    for (std::uint32_t count = 1; count <= job.predicted_by_nodes_ms.size(); ++count) {
      nodes.push_back(count);
    }
  }
  scaling.add_column("nodes", nodes);
  scaling.add_column("predicted_ms", times).set("units", "ms");
}

Jobs read_jobs(const Group& splits, ProblemId id, const ProblemRecord& problem) {
  Jobs jobs = read_job_table(splits.group("jobs"), id);
  const Group parts = splits.group("parts");
  hand_out(parts, read_part_table(parts, problem), jobs, &SplitRecord::parts);
  const Group commands = splits.group("commands");
  hand_out(commands, commands.column("word").texts(), jobs, &SplitRecord::command);
  const Group scaling = splits.group("scaling");
  hand_out(scaling, scaling.column("predicted_ms").numbers<double>(), jobs,
           &SplitRecord::predicted_by_nodes_ms);
  return jobs;
}

}  // namespace

void write_splits(Group& root, const Run& run) {
  std::map<ProblemId, Jobs> jobs_by_problem;
  for (std::uint64_t number = 0; const SplitRecord& job : run.splits()) {
    jobs_by_problem[job.problem].emplace(number++, job);
  }
  for (const auto& [problem, jobs] : jobs_by_problem) {
    write_jobs(problem_group(root, problem).add_group("splits"), jobs, run.problems()[problem]);
  }
}

void read_splits(const Group& root, Run& run) {
  read_across_problems(root, "splits", run, [&](const Group& splits, ProblemId problem) {
    return read_jobs(splits, problem, run.problems()[problem]);
  });
}

}  // namespace portune::store
