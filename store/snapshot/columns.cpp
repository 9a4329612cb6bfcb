#include "store/snapshot/columns.hpp"

#include <fmt/core.h>

#include "store/snapshot/parameters.hpp"

namespace portune::store {

using hdf5::Group;

void check_length(const Group& table, std::size_t length, std::size_t expected) {
  if (length != expected) {
    throw hdf5::Error(table.path() + ": the columns differ in length");
  }
}

std::vector<Values> read_configurations(const Group& table, const ProblemRecord& problem,
                                        std::size_t count) {
  const ParameterColumns columns = read_parameters(table, problem.parameters);
  for (const ValueColumn& column : columns) {
    check_length(table, column.size(), count);
  }
  std::vector<Values> configurations(count);
  for (std::size_t i = 0; i < count; ++i) {
    configurations[i] = configuration_at(columns, i);
  }
  return configurations;
}

void write_counters(Group group, std::span<const CounterColumn> counters) {
  for (const CounterColumn& counter : counters) {
    // Two sources may report a counter of the same name.
    std::string name = counter.name;
    for (int number = 2; group.has(name); ++number) {
      name = fmt::format("{}#{}", counter.name, number);
    }
    hdf5::Column column = group.add_column(name, counter.values);
    column.set("name", counter.name);
    column.set("units", counter.unit);
    column.set("source", counter.source);
  }
}

std::vector<CounterColumn> read_counters(const Group& group, std::size_t length) {
  std::vector<CounterColumn> counters;
  for (const hdf5::Column& column : group.columns()) {
    counters.push_back({.name = column.text("name"),
                        .unit = column.text("units"),
                        .source = column.text("source"),
                        .values = column.numbers<double>()});
    check_length(group, counters.back().values.size(), length);
  }
  return counters;
}

Group add_numbered(Group& parent) {
  return parent.add_group(std::to_string(parent.member_count()));
}

void for_each_numbered(const Group& parent, const std::function<void(const Group&)>& visit) {
  for (std::size_t number = 0, count = parent.member_count(); number < count; ++number) {
    visit(parent.group(std::to_string(number)));
  }
}

Group problem_group(const Group& root, ProblemId problem) {
  return root.group("problems").group(std::to_string(problem));
}

}  // namespace portune::store
