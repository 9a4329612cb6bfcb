#include "core/results/counter_columns.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>

#include "core/counters/checksums.hpp"
#include "core/support/wire.hpp"

namespace portune {
namespace {

CounterColumn& column_for(std::vector<CounterColumn>& columns, std::size_t length,
                          const Counter& counter) {
  for (CounterColumn& column : columns) {
    if (column.name == counter.name && column.unit == counter.unit &&
        column.source == counter.source) {
      return column;
    }
  }
  return columns.emplace_back(CounterColumn{.name = counter.name,
                                            .unit = counter.unit,
                                            .source = counter.source,
                                            .values = std::vector(length, unmeasured)});
}

std::string key_at(const ResultTable& table, std::size_t index) {
  return wire::encode(configuration_at(table.parameters, index));
}

bool has_gap(const ResultTable& table, const CounterColumn& column) {
  for (std::size_t i = 0; i < column.values.size(); ++i) {
    if (table.status[i] == Status::ok && std::isnan(column.values[i])) {
      return true;
    }
  }
  return false;
}

/// A finalist that is timed again does not lose what was counted in the search.
void carry_forward(const Run& run, const ResultTable& table, std::vector<CounterColumn>& columns) {
  std::vector<std::unordered_map<std::string, std::size_t>> latest(run.classes().size());
  for (std::size_t i = 0; i < table.row.size(); ++i) {
    if (table.status[i] != Status::ok) {
      continue;
    }
    std::size_t& earlier =
        latest[run.class_of(table.device[i])].try_emplace(key_at(table, i), i).first->second;
    for (CounterColumn& column : columns) {
      if (std::isnan(column.values[i])) {
        column.values[i] = column.values[earlier];
      }
    }
    earlier = i;
  }
}

void add_counts(const Run& run, ProblemId problem, std::vector<CounterColumn>& columns) {
  std::unordered_map<std::string, const CountRecord*> latest;
  for (const CountRecord& count : run.counts()) {
    if (run.sessions()[count.session].problem == problem) {
      latest[wire::encode(count.configuration)] = &count;
    }
  }
  const ResultTable& table = run.results(problem);
  for (std::size_t i = 0; !latest.empty() && i < table.row.size(); ++i) {
    if (const auto found = latest.find(key_at(table, i)); found != latest.end()) {
      for (const Counter& counter : found->second->counters) {
        column_for(columns, table.row.size(), counter).values[i] = counter.value;
      }
    }
  }
}

}  // namespace

void append(std::vector<CounterColumn>& columns, std::size_t length,
            std::span<const Counter> counters) {
  for (CounterColumn& column : columns) {
    column.values.push_back(unmeasured);
  }
  for (const Counter& counter : counters) {
    column_for(columns, length + 1, counter).values.back() = counter.value;
  }
}

std::vector<Counter> counters_at(std::span<const CounterColumn> columns, std::size_t index) {
  std::vector<Counter> counters;
  for (const CounterColumn& column : columns) {
    if (const double value = column.values[index]; !std::isnan(value)) {
      counters.push_back({column.name, column.unit, column.source, value});
    }
  }
  return counters;
}

std::vector<CounterColumn> all_counters(const Run& run, ProblemId problem) {
  const ResultTable& table = run.results(problem);
  std::vector<CounterColumn> columns = table.counters;
  std::erase_if(columns, [](const auto& column) { return column.source == checksum::source; });
  if (std::ranges::any_of(columns, [&](const auto& column) { return has_gap(table, column); })) {
    carry_forward(run, table, columns);
  }
  add_counts(run, problem, columns);
  return columns;
}

}  // namespace portune
