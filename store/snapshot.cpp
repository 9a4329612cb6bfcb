#include "store/snapshot.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "core/error.hpp"
#include "store/hdf5/file.hpp"
#include "store/snapshot_context.hpp"
#include "store/snapshot_extras.hpp"
#include "store/snapshot_metrics.hpp"
#include "store/snapshot_results.hpp"
#include "store/snapshot_splits.hpp"

namespace portune::store {
namespace {

constexpr std::string_view format_name = "portune run";

Run read_contents(const hdf5::Group& root) {
  Run run;
  const hdf5::Group problems = root.group("problems");
  for (std::size_t id = 0, count = problems.member_count(); id < count; ++id) {
    run.add(read_problem(problems.group(std::to_string(id))));
  }
  read_devices(root, run);
  read_sessions(root, run);
  read_attempts(root, run);
  read_goals(root, run);
  read_metrics(root, run);
  read_probes(root, run);
  read_counts(root, run);
  read_splits(root, run);
  std::vector<ResultTable> tables;
  for (const ProblemRecord& problem : run.problems()) {
    const hdf5::Group group = problems.group(std::to_string(tables.size()));
    tables.push_back(read_results(group, problem.parameters));
  }
  run.set_results(std::move(tables));
  return run;
}

[[noreturn]] void throw_damaged(const std::filesystem::path& path, const std::exception& cause) {
  throw InputError(fmt::format("{} is damaged: {}", path.string(), cause.what()));
}

bool is_ours(const hdf5::Group& root) {
  return root.has_text("format") && root.text("format") == format_name;
}

void check_version(const hdf5::Group& root, const std::filesystem::path& path) {
  const auto version = root.number<std::uint32_t>("format_version");
  if (version > snapshot_version) {
    throw InputError(
        fmt::format("{} has format version {}, but this portune reads up to version {}",
                    path.string(), version, snapshot_version));
  }
}

Snapshot read_checked(const hdf5::Group& root, const std::filesystem::path& path) {
  try {
    return {.run = read_contents(root),
            .lineage = {.id = root.text("snapshot_id"),
                        .absorbed_journal = root.text("absorbed_journal")}};
  } catch (const InputError& inconsistency) {
    throw_damaged(path, inconsistency);
  }
}

}  // namespace

void write_snapshot(const Run& run, const Lineage& lineage, Replacement& output) {
  hdf5::File file = hdf5::File::in_memory();
  hdf5::Group root = file.root();
  root.set("format", format_name);
  // Version 2 adds only split jobs, so earlier releases can go on with a run that has none.
  root.set("format_version", run.splits().empty() ? 1 : snapshot_version);
  root.set("snapshot_id", lineage.id);
  root.set("absorbed_journal", lineage.absorbed_journal);
  hdf5::Group problems = root.add_group("problems");
  for (ProblemId id = 0; id < run.problems().size(); ++id) {
    hdf5::Group group = problems.add_group(std::to_string(id));
    write_problem(group, run.problems()[id]);
    write_results(group, run.results(id), run.problems()[id].parameters);
  }
  write_devices(root, run);
  write_sessions(root, run);
  write_attempts(root, run);
  write_goals(root, run);
  write_metrics(root, run);
  write_probes(root, run);
  write_counts(root, run);
  write_splits(root, run);
  output.append(file.image());
}

Snapshot read_snapshot(const std::filesystem::path& path) {
  if (!has_regular_file(path) || ::access(path.c_str(), R_OK) != 0) {
    throw_file_error("read", path);
  }
  try {
    const std::optional<hdf5::File> file = hdf5::File::open(path);
    if (!file || !is_ours(file->root())) {
      throw InputError(fmt::format("{} is not a portune results file", path.string()));
    }
    check_version(file->root(), path);
    return read_checked(file->root(), path);
  } catch (const hdf5::Error& error) {
    throw_damaged(path, error);
  }
}

}  // namespace portune::store
