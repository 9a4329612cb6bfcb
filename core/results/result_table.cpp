#include "core/results/result_table.hpp"

#include <algorithm>

#include "core/results/counter_columns.hpp"

namespace portune {

void append(ResultTable& table, Row row, const ResultRecord& record) {
  const Measurement& measurement = record.measurement;
  table.row.push_back(row);
  table.session.push_back(record.session);
  table.device.push_back(record.device);
  append(table.parameters, record.configuration);
  table.final_round.push_back(record.final_round);
  table.elapsed_s.push_back(record.elapsed_s);
  table.status.push_back(measurement.status);
  table.reason.push_back(measurement.reason);
  table.time_ms.push_back(measurement.status == Status::ok ? measurement.time_ms : unmeasured);
  table.wall_ms.push_back(measurement.wall_ms);
  table.transfer_ms.push_back(measurement.transfer_ms);
  table.compile_ms.push_back(measurement.compile_ms);
  table.benchmark_ms.push_back(measurement.benchmark_ms);
  table.samples_ms.insert(table.samples_ms.end(), measurement.samples_ms.begin(),
                          measurement.samples_ms.end());
  table.samples_end.push_back(table.samples_ms.size());
  append(table.counters, table.row.size() - 1, measurement.counters);
}

std::span<const double> samples_at(const ResultTable& table, std::size_t index) {
  const std::size_t begin = index == 0 ? 0 : table.samples_end[index - 1];
  return std::span(table.samples_ms).subspan(begin, table.samples_end[index] - begin);
}

ResultRecord result_at(const ResultTable& table, std::size_t index) {
  const std::span<const double> samples = samples_at(table, index);
  ResultRecord record{.session = table.session[index],
                      .device = table.device[index],
                      .configuration = configuration_at(table.parameters, index),
                      .final_round = table.final_round[index],
                      .elapsed_s = table.elapsed_s[index],
                      .measurement = {.status = table.status[index],
                                      .reason = std::get<std::string>(table.reason[index]),
                                      .time_ms = table.time_ms[index],
                                      .samples_ms = {samples.begin(), samples.end()},
                                      .wall_ms = table.wall_ms[index],
                                      .transfer_ms = table.transfer_ms[index],
                                      .compile_ms = table.compile_ms[index],
                                      .benchmark_ms = table.benchmark_ms[index]}};
  record.measurement.counters = counters_at(table.counters, index);
  return record;
}

bool is_well_formed(const ResultTable& table) {
  const auto whole = [&](const auto&... column) {
    return ((column.size() == table.row.size()) && ...);
  };
  const std::size_t sample_count = table.samples_end.empty() ? 0 : table.samples_end.back();
  return whole(table.session, table.device, table.final_round, table.elapsed_s, table.status,
               table.reason, table.time_ms, table.wall_ms, table.transfer_ms, table.compile_ms,
               table.benchmark_ms, table.samples_end) &&
         std::ranges::all_of(table.parameters, whole) &&
         std::ranges::all_of(table.counters, whole, &CounterColumn::values) &&
         std::ranges::is_sorted(table.row) && std::ranges::is_sorted(table.samples_end) &&
         sample_count == table.samples_ms.size();
}

}  // namespace portune
