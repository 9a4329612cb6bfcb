// The kinds of column that several tables of a snapshot have.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/result_table.hpp"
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

[[nodiscard]] std::vector<Values> read_configurations(const hdf5::Group& table,
                                                      const ProblemRecord& problem,
                                                      std::size_t count);

void write_counters(hdf5::Group group, std::span<const CounterColumn> counters);
[[nodiscard]] std::vector<CounterColumn> read_counters(const hdf5::Group& group);

[[nodiscard]] hdf5::Group problem_group(const hdf5::Group& root, ProblemId problem);

}  // namespace portune::store
