// Everything that a results file holds, in memory.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/results/records.hpp"
#include "core/results/result_table.hpp"

namespace portune {

using ClassId = std::uint32_t;

class Run {
 public:
  /// Throws InputError, and changes nothing, if the record refers to something that the run does
  /// not hold. A failure's time is dropped.
  void add(const Record& record);
  /// Replaces all results with a table for each problem, under the same checks as `add`.
  void set_results(std::vector<ResultTable> tables);

  [[nodiscard]] const std::vector<ProblemRecord>& problems() const { return m_problems; }
  [[nodiscard]] const std::vector<DeviceRecord>& devices() const { return m_devices; }
  [[nodiscard]] const std::vector<SessionRecord>& sessions() const { return m_sessions; }
  [[nodiscard]] const std::vector<AttemptRecord>& attempts() const { return m_attempts; }
  [[nodiscard]] const std::vector<GoalRecord>& goals() const { return m_goals; }
  [[nodiscard]] const std::vector<ProbeRecord>& probes() const { return m_probes; }
  [[nodiscard]] const std::vector<CountRecord>& counts() const { return m_counts; }
  [[nodiscard]] const std::vector<SplitRecord>& splits() const { return m_splits; }
  [[nodiscard]] const std::vector<MetricsRecord>& metrics() const { return m_metrics; }

  /// The distinct classes of the devices, in order of appearance.
  [[nodiscard]] const std::vector<DeviceClass>& classes() const { return m_classes; }
  [[nodiscard]] ClassId class_of(DeviceId device) const { return m_device_classes.at(device); }
  /// From the latest probe of any of its devices; empty if there is none.
  [[nodiscard]] std::span<const Counter> attributes_of(ClassId device_class) const;

  [[nodiscard]] std::size_t result_count() const { return m_places.size(); }
  [[nodiscard]] ResultRecord result(Row row) const;
  [[nodiscard]] const ResultTable& results(ProblemId problem) const { return m_tables.at(problem); }

  // Parts of one result, without the cost of assembling it.
  [[nodiscard]] ProblemId problem(Row row) const { return m_places.at(row).problem; }
  [[nodiscard]] SessionId session(Row row) const { return cell(&ResultTable::session, row); }
  [[nodiscard]] DeviceId device(Row row) const { return cell(&ResultTable::device, row); }
  [[nodiscard]] Status status(Row row) const { return cell(&ResultTable::status, row); }
  [[nodiscard]] double time_ms(Row row) const { return cell(&ResultTable::time_ms, row); }
  [[nodiscard]] std::uint32_t final_round(Row row) const {
    return cell(&ResultTable::final_round, row);
  }
  [[nodiscard]] Values configuration(Row row) const;
  [[nodiscard]] const std::string& reason(Row row) const;
  [[nodiscard]] std::span<const double> samples_ms(Row row) const;
  /// Where the result is in `results(problem(row))`.
  [[nodiscard]] std::size_t index_in_table(Row row) const { return m_places.at(row).index; }

 private:
  struct Place {
    ProblemId problem = 0;
    std::uint32_t index = 0;
  };

  template <class T>
  [[nodiscard]] T cell(std::vector<T> ResultTable::*column, Row row) const {
    return (results(problem(row)).*column)[index_in_table(row)];
  }

  void insert(const ProblemRecord& record);
  void insert(const DeviceRecord& record);
  void insert(const SessionRecord& record);
  void insert(const ResultRecord& record);
  void insert(const AttemptRecord& record);
  void insert(const GoalRecord& record);
  void insert(const ProbeRecord& record);
  void insert(const CountRecord& record);
  void insert(const SplitRecord& record);
  void insert(const MetricsRecord& record);

  /// Checks what a result or an attempt refers to, and returns its problem.
  [[nodiscard]] ProblemId check_trial(SessionId session, DeviceId device,
                                      std::size_t value_count) const;

  std::vector<ProblemRecord> m_problems;
  std::vector<DeviceRecord> m_devices;
  std::vector<SessionRecord> m_sessions;
  std::vector<AttemptRecord> m_attempts;
  std::vector<GoalRecord> m_goals;
  std::vector<ProbeRecord> m_probes;
  std::vector<CountRecord> m_counts;
  std::vector<SplitRecord> m_splits;
  std::vector<MetricsRecord> m_metrics;
  std::vector<DeviceClass> m_classes;
  std::vector<ClassId> m_device_classes;
  std::vector<ResultTable> m_tables;
  std::vector<Place> m_places;
};

}  // namespace portune
