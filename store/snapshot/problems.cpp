// Each version of a problem, without its results.
#include "store/snapshot/columns.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

using hdf5::Group;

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

}  // namespace

void write_problems(Group& root, const Run& run) {
  Group groups = root.add_group("problems");
  for (const ProblemRecord& problem : run.problems()) {
    Group group = add_numbered(groups);
    group.set("name", problem.name);
    group.add_column("parameter_names", problem.parameters);
    write_map(group.add_group("identity"), problem.identity);
    write_map(group.add_group("sizes"), problem.sizes);
    if (problem.work) {
      write_work(group.add_group("work"), *problem.work);
    }
  }
}

void read_problems(const Group& root, Run& run) {
  for_each_numbered(root.group("problems"),
                    [&](const Group& group) { run.add(read_problem(group)); });
}

}  // namespace portune::store
