// The kinds of column and table that several parts of a snapshot have.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <map>
#include "core/results/run.hpp"
#include "store/hdf5/group.hpp"

namespace portune::store {

/// Throws hdf5::Error, naming the table, unless they are equal.
void check_length(const hdf5::Group& table, std::size_t length, std::size_t expected);

/// A column of what `field` gives for each item.
template <class Items, class Field>
hdf5::Column write_field(hdf5::Group& table, const std::string& name, const Items& items,
                         Field field) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Field, const typename Items::value_type&>>>
      values(items.size());
  std::ranges::transform(items, values.begin(), field);
  return table.add_column(name, values);
}

template <class T>
[[nodiscard]] std::vector<T> read_column(const hdf5::Group& table, const std::string& name,
                                         std::size_t length) {
  const hdf5::Column column = table.column(name);
  check_length(table, column.size(), length);
  if constexpr (hdf5::Element<T>) {
    return column.numbers<T>();
  } else {
    return column.texts();
  }
}

/// Sets that field of each item.
template <class Item, class T>
void read_field(const hdf5::Group& table, const std::string& name, std::vector<Item>& items,
                T Item::*field) {
  std::vector<T> values = read_column<T>(table, name, items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i].*field = std::move(values[i]);
  }
}

/// As the columns `name` and `value`.
template <class T>
void write_map(hdf5::Group table, const std::map<std::string, T>& map) {
  using Entry = std::pair<const std::string, T>;
  write_field(table, "name", map, &Entry::first);
  write_field(table, "value", map, &Entry::second);
}

template <class T>
[[nodiscard]] std::map<std::string, T> read_map(const hdf5::Group& table) {
  const std::vector<std::string> names = table.column("name").texts();
  std::vector<T> values = read_column<T>(table, "value", names.size());
  std::map<std::string, T> map;
  for (std::size_t i = 0; i < names.size(); ++i) {
    map.emplace(names[i], std::move(values[i]));
  }
  return map;
}

/// The item that a stored number stands for. Throws hdf5::Error if there is none.
template <class T>
[[nodiscard]] const T& referent(const std::vector<T>& items, std::size_t number,
                                const hdf5::Group& referrer) {
  if (number >= items.size()) {
    throw hdf5::Error(referrer.path() + ": " + std::to_string(number) + " refers to nothing");
  }
  return items[number];
}

[[nodiscard]] std::vector<Values> read_configurations(const hdf5::Group& table,
                                                      const ProblemRecord& problem,
                                                      std::size_t count);

void write_counters(hdf5::Group group, std::span<const CounterColumn> counters);
[[nodiscard]] std::vector<CounterColumn> read_counters(const hdf5::Group& group,
                                                       std::size_t length);

/// For a list of groups, which are named 0, 1 and so on.
[[nodiscard]] hdf5::Group add_numbered(hdf5::Group& parent);
void for_each_numbered(const hdf5::Group& parent,
                       const std::function<void(const hdf5::Group&)>& visit);

[[nodiscard]] hdf5::Group problem_group(const hdf5::Group& root, ProblemId problem);

// Records with a configuration stand in a table of their problem, whose parameters are its columns.
// Each keeps its position among those of all problems.

template <class T>
using Placed = std::multimap<std::uint64_t, T>;

/// The positions of each problem's records, which have a `session`.
template <class T>
[[nodiscard]] std::map<ProblemId, std::vector<std::uint64_t>> rows_by_problem(
    const Run& run, const std::vector<T>& records) {
  std::map<ProblemId, std::vector<std::uint64_t>> rows;
  for (std::size_t row = 0; row < records.size(); ++row) {
    rows[run.sessions()[records[row].session].problem].push_back(row);
  }
  return rows;
}

/// Adds to the run what `read_table(group, problem)` finds under `name` in any problem, by
/// position.
template <class ReadTable>
void read_across_problems(const hdf5::Group& root, const std::string& name, Run& run,
                          ReadTable read_table) {
  Placed<typename std::invoke_result_t<ReadTable, hdf5::Group, ProblemId>::mapped_type> all;
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    if (const hdf5::Group group = problem_group(root, problem); group.has(name)) {
      all.merge(read_table(group.group(name), problem));
    }
  }
  for (auto& [position, record] : all) {
    run.add(std::move(record));
  }
}

}  // namespace portune::store
