#include "store/snapshot/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/support/text.hpp"

namespace portune::store {
namespace {

/// In the order of Value's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Value>> type_names = {"int", "float",
                                                                                 "bool", "str"};

template <class T>
bool holds_only(const ValueColumn& column) {
  return std::ranges::all_of(column.distinct(),
                             [](const Value& value) { return std::holds_alternative<T>(value); });
}

template <class Stored, class Held = Stored>
std::vector<Stored> expand(const ValueColumn& column) {
  std::vector<Stored> values(column.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Stored>(std::get<Held>(column[i]));
  }
  return values;
}

void write_labels(hdf5::Group& group, const std::string& name, const ValueColumn& column,
                  const auto& label_of) {
  std::vector<std::string> labels(column.distinct().size());
  std::ranges::transform(column.distinct(), labels.begin(), label_of);
  group.add_column(name, labels, column.codes());
}

void write_column(hdf5::Group& table, const std::string& name, const ValueColumn& column) {
  hdf5::Group parameters = table.group("parameters");
  if (holds_only<std::int64_t>(column)) {
    parameters.add_column(name, expand<std::int64_t>(column));
  } else if (holds_only<double>(column)) {
    parameters.add_column(name, expand<double>(column));
  } else if (holds_only<bool>(column)) {
    parameters.add_column(name, expand<hdf5::Flag, bool>(column));
  } else {
    write_labels(parameters, name, column, [](const Value& value) { return to_text(value); });
    if (!holds_only<std::string>(column)) {
      hdf5::Group types = table.has("parameter_types") ? table.group("parameter_types")
                                                       : table.add_group("parameter_types");
      write_labels(types, name, column,
                   [](const Value& value) { return type_names.at(value.index()); });
    }
  }
}

template <class Stored, class Held = Stored>
ValueColumn read_numbers(const hdf5::Column& stored) {
  ValueColumn column;
  for (const Stored number : stored.numbers<Stored>()) {
    column.push_back(static_cast<Held>(number));
  }
  return column;
}

ValueColumn read_uniform(const hdf5::Column& stored) {
  switch (stored.kind()) {
    case hdf5::Column::Kind::integer:
      return read_numbers<std::int64_t>(stored);
    case hdf5::Column::Kind::real:
      return read_numbers<double>(stored);
    case hdf5::Column::Kind::flag:
      return read_numbers<hdf5::Flag, bool>(stored);
    case hdf5::Column::Kind::text:
      break;
  }
  ValueColumn column;
  stored.for_each_text([&](std::string text) { column.push_back(std::move(text)); });
  return column;
}

std::optional<Value> parse_value(const std::string& text, std::string_view type) {
  if (type == "int") {
    return parse_number<std::int64_t>(text);
  }
  if (type == "float") {
    return parse_number<double>(text);
  }
  if (type == "bool") {
    return text == to_text(Value(true));
  }
  return type == "str" ? std::optional<Value>(text) : std::nullopt;
}

ValueColumn read_mixed(const hdf5::Column& stored, const hdf5::Column& stored_types) {
  const std::vector<std::string> types = stored_types.texts();
  ValueColumn column;
  stored.for_each_text([&](const std::string& text) {
    const std::size_t index = column.size();
    const auto value = index < types.size() ? parse_value(text, types[index]) : std::nullopt;
    if (!value) {
      throw hdf5::Error(fmt::format("{}: entry {} is not of its type", stored.path(), index));
    }
    column.push_back(*value);
  });
  return column;
}

}  // namespace

void write_parameters(hdf5::Group& table, std::span<const std::string> names,
                      const ParameterColumns& columns) {
  table.add_group("parameters");
  for (std::size_t i = 0; i < names.size(); ++i) {
    write_column(table, names[i], columns[i]);
  }
}

ParameterColumns read_parameters(const hdf5::Group& table, std::span<const std::string> names) {
  const hdf5::Group parameters = table.group("parameters");
  ParameterColumns columns;
  for (const std::string& name : names) {
    if (table.has("parameter_types") && table.group("parameter_types").has(name)) {
      columns.push_back(
          read_mixed(parameters.column(name), table.group("parameter_types").column(name)));
    } else {
      columns.push_back(read_uniform(parameters.column(name)));
    }
  }
  return columns;
}

}  // namespace portune::store
