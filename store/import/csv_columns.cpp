#include "store/import/csv_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "core/error.hpp"
#include "store/csv.hpp"
#include "store/import/csv_cells.hpp"

namespace portune::store {
namespace {

using Names = std::span<const std::string>;

std::optional<TimeUnit> unit_of_time_column(std::string_view name) {
  const std::string word = keyword(name);
  for (const std::string_view start : {"time_", "computation_duration_"}) {
    if (word.starts_with(start)) {
      return TimeUnit::find(word.substr(start.size()));
    }
  }
  return std::nullopt;
}

/// The column called `word`, else the first that is spelt like it, else the end.
std::size_t find_column(Names names, std::string_view word) {
  auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    found = std::ranges::find(names, word, keyword);
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::size_t find_time_column(Names names) {
  const auto is_time = [](const std::string& name) {
    return unit_of_time_column(name).has_value();
  };
  const std::size_t ours = find_column(names, "time_ms");
  return ours < names.size()
             ? ours
             : static_cast<std::size_t>(std::ranges::find_if(names, is_time) - names.begin());
}

/// Returns the column, or null if there is none.
CsvColumn* assign(std::span<CsvColumn> columns, Names names, std::string_view word, Role role) {
  const std::size_t found = find_column(names, word);
  if (found == names.size()) {
    return nullptr;
  }
  columns[found].role = role;
  return &columns[found];
}

void assign_our_roles(std::span<CsvColumn> columns, Names names, LeadingColumns leading) {
  if (assign(columns, names, "problem", Role::problem) == nullptr &&
      assign(columns, names, "workload", Role::workload) != nullptr) {
    assign(columns, names, application_column, Role::application);
    if (leading == LeadingColumns::counters) {
      for (CsvColumn& column : columns) {
        column.role = column.role == Role::parameter ? Role::counter : column.role;
      }
      if (CsvColumn* column = assign(columns, names, "size", Role::counter)) {
        column->name = "size";
      }
    }
  }
  assign(columns, names, "device", Role::device);
  assign(columns, names, "status", Role::status);
  assign(columns, names, "reason", Role::reason);
  if (CsvColumn& last = columns.back(); last.role == Role::counter && last.name == advice_column) {
    last.role = Role::ignored;
  }
  for (const auto& [word, cost] : {std::pair{"wall_ms", &Measurement::wall_ms},
                                   {"transfer_ms", &Measurement::transfer_ms},
                                   {"compile_ms", &Measurement::compile_ms},
                                   {"benchmark_ms", &Measurement::benchmark_ms}}) {
    if (CsvColumn* column = assign(columns, names, word, Role::cost)) {
      column->cost = cost;
    }
  }
}

/// KTT writes parameters after the launch's size, and then counters. A parameter is a macro, so its
/// name has neither the spaces of the compiler's figures nor the "__" of the profiler's.
void assign_ktt_roles(std::span<CsvColumn> columns, Names names) {
  assign(columns, names, "kernel_name", Role::problem);
  assign(columns, names, "status", Role::status);
  assign(columns, names, "global_size", Role::ignored);
  assign(columns, names, "local_size", Role::ignored);
  for (CsvColumn& column : columns.subspan(find_column(names, "local_size") + 1)) {
    if (column.role != Role::counter || column.name.find(' ') != std::string::npos ||
        column.name.find("__") != std::string::npos) {
      break;
    }
    column.role = Role::parameter;
  }
  for (CsvColumn& column : columns) {
    const std::optional<Resource> resource = find_resource(column.name);
    if (resource && column.role == Role::counter) {
      column.name = resource->name;
    }
  }
}

/// Undoes the prefix that `write_csv` gives to a name that an earlier or a fixed column has taken.
void restore_names(std::span<CsvColumn> columns) {
  std::set<std::string> taken;
  for (const CsvColumn& column : columns) {
    if (column.role != Role::parameter && column.role != Role::counter) {
      taken.insert(column.name);
    }
  }
  std::set<std::pair<Role, std::string>> restored;
  for (CsvColumn& column : columns) {
    const std::string_view prefix = column.role == Role::parameter ? "parameter_" : "counter_";
    const std::string rest = column.name.substr(std::min(prefix.size(), column.name.size()));
    taken.insert(column.name);
    if (column.name.starts_with(prefix) && taken.contains(rest) &&
        !restored.contains({column.role, rest})) {
      column.name = rest;
    }
    restored.emplace(column.role, column.name);
  }
}

}  // namespace

bool is_header(Names names) { return find_time_column(names) < names.size(); }

bool is_ktt_header(Names names) {
  return find_column(names, "kernel_name") == 0 && find_column(names, "time_ms") == names.size() &&
         find_column(names, "local_size") < names.size();
}

std::vector<CsvColumn> columns_of(Names header, LeadingColumns leading) {
  const std::size_t time = find_time_column(header);
  std::vector<CsvColumn> columns;
  std::set<std::string> taken;
  for (const std::string& cell : header) {
    const Role role = columns.size() < time ? Role::parameter : Role::counter;
    columns.push_back({.name = cell_text(cell), .role = cell.empty() ? Role::unnamed : role});
    if (!cell.empty() && !taken.insert(columns.back().name).second) {
      throw InputError(fmt::format("two columns are named '{:.60}'; rename one", cell));
    }
  }
  // pandas writes its row numbers under no name.
  if (columns.front().role == Role::unnamed) {
    columns.front().role = Role::ignored;
  }
  columns[time].role = Role::time;
  columns[time].unit = unit_of_time_column(header[time]).value();
  if (is_ktt_header(header)) {
    assign_ktt_roles(columns, header);
  } else {
    assign_our_roles(columns, header, leading);
  }
  restore_names(columns);
  return columns;
}

}  // namespace portune::store
