#include "core/results/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "core/results/class_labels.hpp"

namespace portune {
namespace {

void check_known(std::string_view kind, std::size_t number, std::size_t count) {
  if (number >= count) {
    throw InputError(fmt::format("there is no {} {}", kind, number));
  }
}

void check_value_count(const ProblemRecord& problem, std::size_t count) {
  if (count != problem.parameters.size()) {
    throw InputError(fmt::format("a configuration has {} values, but '{}' has {} parameters", count,
                                 problem.name, problem.parameters.size()));
  }
}

}  // namespace

void Run::add(const Record& record) {
  std::visit([this](const auto& held) { this->insert(held); }, record);
}

void Run::set_results(std::vector<ResultTable> tables) {
  if (tables.size() != m_problems.size() || !std::ranges::all_of(tables, is_well_formed)) {
    throw InputError("the columns of results do not fit together");
  }
  std::size_t count = 0;
  for (const ResultTable& table : tables) {
    count += table.row.size();
  }
  std::vector<Place> places(count);
  std::vector<bool> placed(count);
  for (ProblemId id = 0; id < tables.size(); ++id) {
    const ResultTable& table = tables[id];
    check_value_count(m_problems[id], table.parameters.size());
    for (std::uint32_t index = 0; index < table.row.size(); ++index) {
      const Row row = table.row[index];
      check_known("row", row, count);
      if (check_trial(table.session[index], table.device[index], table.parameters.size()) != id ||
          placed[row]) {
        throw InputError(fmt::format("row {} does not belong to problem {}", row, id));
      }
      places[row] = {id, index};
      placed[row] = true;
    }
  }
  m_tables = std::move(tables);
  m_places = std::move(places);
}

std::span<const Counter> Run::attributes_of(ClassId device_class) const {
  const auto latest = std::find_if(m_probes.rbegin(), m_probes.rend(), [&](const auto& probe) {
    return class_of(probe.device) == device_class;
  });
  return latest != m_probes.rend() ? latest->attributes : std::span<const Counter>();
}

ResultRecord Run::result(Row row) const {
  return result_at(results(problem(row)), index_in_table(row));
}

Values Run::configuration(Row row) const {
  return configuration_at(results(problem(row)).parameters, index_in_table(row));
}

const std::string& Run::reason(Row row) const {
  return std::get<std::string>(results(problem(row)).reason[index_in_table(row)]);
}

std::span<const double> Run::samples_ms(Row row) const {
  return samples_at(results(problem(row)), index_in_table(row));
}

void Run::insert(const ProblemRecord& record) {
  std::set<std::string_view> names;
  for (const std::string& name : record.parameters) {
    if (!names.insert(name).second) {
      throw InputError(fmt::format("'{}' has two parameters named '{}'", record.name, name));
    }
  }
  m_problems.push_back(record);
  m_tables.emplace_back().parameters.resize(record.parameters.size());
}

void Run::insert(const DeviceRecord& record) {
  check_known("kind of device", static_cast<std::size_t>(record.device_class.kind),
              device_kind_names.size());
  const auto found = std::ranges::find(m_classes, record.device_class);
  m_device_classes.push_back(static_cast<ClassId>(found - m_classes.begin()));
  if (found == m_classes.end()) {
    m_classes.push_back(record.device_class);
  }
  m_devices.push_back(record);
}

void Run::insert(const SessionRecord& record) {
  check_known("problem", record.problem, m_problems.size());
  for (const DeviceId id : record.devices) {
    check_known("device", id, m_devices.size());
  }
  if (!record.default_configuration.empty()) {
    check_value_count(m_problems[record.problem], record.default_configuration.size());
  }
  m_sessions.push_back(record);
}

void Run::insert(const ResultRecord& record) {
  const ProblemId id = check_trial(record.session, record.device, record.configuration.size());
  check_known("status", static_cast<std::size_t>(record.measurement.status), status_count);
  const Place place{id, static_cast<std::uint32_t>(m_tables[id].row.size())};
  append(m_tables[id], m_places.size(), record);
  m_places.push_back(place);
}

void Run::insert(const AttemptRecord& record) {
  std::ignore = check_trial(record.session, record.device, record.configuration.size());
  m_attempts.push_back(record);
}

void Run::insert(const GoalRecord& record) {
  check_known("session", record.session, m_sessions.size());
  m_goals.push_back(record);
}

void Run::insert(const ProbeRecord& record) {
  check_known("device", record.device, m_devices.size());
  m_probes.push_back(record);
}

void Run::insert(const CountRecord& record) {
  check_known("session", record.session, m_sessions.size());
  const ProblemRecord& problem = m_problems[m_sessions[record.session].problem];
  check_value_count(problem, record.configuration.size());
  const auto name_of = [](const auto& size) -> const std::string& { return size.first; };
  if (!std::ranges::equal(record.sizes, problem.sizes, {}, name_of, name_of)) {
    throw InputError(fmt::format("a count does not have the sizes of '{}'", problem.name));
  }
  m_counts.push_back(record);
}

void Run::insert(const SplitRecord& record) {
  check_known("problem", record.problem, m_problems.size());
  for (const PartRecord& part : record.parts) {
    check_known("device", part.device, m_devices.size());
    check_value_count(m_problems[record.problem], part.configuration.size());
  }
  m_splits.push_back(record);
}

void Run::insert(const MetricsRecord& record) {
  check_known("session", record.session, m_sessions.size());
  m_metrics.push_back(record);
}

ProblemId Run::check_trial(SessionId session, DeviceId device, std::size_t value_count) const {
  check_known("session", session, m_sessions.size());
  check_known("device", device, m_devices.size());
  const ProblemId id = m_sessions[session].problem;
  check_value_count(m_problems[id], value_count);
  return id;
}

}  // namespace portune
