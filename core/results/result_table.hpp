// The results of one version of a problem, as columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/results/records.hpp"
#include "core/results/value_column.hpp"

namespace portune {

/// A result's position in its run.
using Row = std::size_t;

struct CounterColumn {
  std::string name;
  std::string unit;
  std::string source;
  /// `unmeasured` where a result lacks the counter.
  std::vector<double> values;
};

/// Every column but `samples_ms` has an entry for each result, in order of arrival.
struct ResultTable {
  std::vector<Row> row;
  std::vector<SessionId> session;
  std::vector<DeviceId> device;
  ParameterColumns parameters;
  std::vector<std::uint32_t> final_round;
  std::vector<double> elapsed_s;
  std::vector<Status> status;
  /// Holds only texts.
  ValueColumn reason;
  std::vector<double> time_ms;
  std::vector<double> wall_ms;
  std::vector<double> transfer_ms;
  std::vector<double> compile_ms;
  std::vector<double> benchmark_ms;
  /// The samples of all results, end to end.
  std::vector<double> samples_ms;
  /// Where each result's samples end in `samples_ms`.
  std::vector<std::uint64_t> samples_end;
  std::vector<CounterColumn> counters;
};

/// `record` must have a value for each of the table's parameters.
void append(ResultTable& table, Row row, const ResultRecord& record);

[[nodiscard]] std::span<const double> samples_at(const ResultTable& table, std::size_t index);

/// Counters come in the order of the table's columns.
[[nodiscard]] ResultRecord result_at(const ResultTable& table, std::size_t index);

/// Whether the columns agree in length, and the samples are divided among the results.
[[nodiscard]] bool is_well_formed(const ResultTable& table);

}  // namespace portune
