#include "store/import/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "store/import/energy.hpp"

namespace portune::store {
namespace {

/// Old versions of Kernel Tuner give a failure this time.
constexpr double failure_time_ms = 1e20;
/// Of problems, devices, parameters or counters. More would take very long to store, and come of
/// data being taken for names.
constexpr std::size_t most_names = 2000;

void check_name_count(std::size_t count, std::string_view kind) {
  if (count > most_names) {
    throw InputError(fmt::format("there are more than the limit of {} {}", most_names, kind));
  }
}

}  // namespace

void add_counter(Measurement& measurement, std::string name, std::string unit, double value) {
  if (std::isfinite(value)) {
    measurement.counters.push_back({std::move(name), std::move(unit), imported, value});
  }
}

Recording::Recording(std::filesystem::path path, std::string problem, std::string device)
    : m_path(std::move(path)), m_problem(std::move(problem)), m_device(std::move(device)) {}

void Recording::add(const Subject& subject, Values configuration, Measurement measurement) {
  const bool is_timed = measurement.time_ms > 0 && measurement.time_ms < failure_time_ms;
  if (measurement.status == Status::ok && !is_timed) {
    measurement.status = Status::runtime_failed;
    measurement.reason = untimed_reason;
    ++m_untimed;
  }
  if (measurement.status != Status::ok) {
    measurement.samples_ms.clear();
  } else {
    add_energy(measurement);
  }
  std::erase_if(measurement.samples_ms, [](double sample) { return !std::isfinite(sample); });
  const SessionId session = session_of(subject);
  check_name_count(measurement.counters.size(), "counters");
  m_file.run.add(ResultRecord{.session = session,
                              .device = m_file.run.sessions()[session].devices.front(),
                              .configuration = std::move(configuration),
                              .elapsed_s = unmeasured,
                              .measurement = std::move(measurement)});
  const ProblemId problem = m_file.run.sessions()[session].problem;
  check_name_count(m_file.run.results(problem).counters.size(), "counters");
}

DataFile Recording::finish(std::string_view format) && {
  if (m_untimed > 0) {
    note(fmt::format("results without a valid time count as runtime_failed: {} of {}", m_untimed,
                     m_file.run.result_count()));
  }
  m_file.format = format;
  return std::move(m_file);
}

SessionId Recording::session_of(const Subject& subject) {
  const auto [entry, is_new] =
      m_sessions.try_emplace(subject, static_cast<SessionId>(m_sessions.size()));
  if (is_new) {
    m_file.run.add(SessionRecord{.problem = problem_of(subject),
                                 .command = {"import", m_path.string()},
                                 .strategy = imported,
                                 .devices = {device_of(subject)}});
  }
  return entry->second;
}

ProblemId Recording::problem_of(const Subject& subject) {
  const std::string& name = subject.problem.empty() ? m_problem : subject.problem;
  const auto [entry, is_new] = m_problems.try_emplace(
      {.problem = name, .parameters = subject.parameters, .sizes = subject.sizes},
      static_cast<ProblemId>(m_problems.size()));
  if (is_new) {
    check_name_count(m_problems.size(), "problems");
    check_name_count(subject.parameters.size(), "parameters");
    m_file.run.add(ProblemRecord{.name = numbered_name(name, ++m_namesakes[name]),
                                 .identity = {{imported, name}},
                                 .parameters = subject.parameters,
                                 .sizes = subject.sizes});
  }
  return entry->second;
}

DeviceId Recording::device_of(const Subject& subject) {
  const DeviceRecord device{
      .device_class = {.model = subject.device.empty() ? m_device : subject.device,
                       .kind = DeviceKind::accelerator,
                       .backend = imported,
                       .runtime = subject.api}};
  const std::vector<DeviceRecord>& known = m_file.run.devices();
  const auto id = static_cast<DeviceId>(std::ranges::find(known, device) - known.begin());
  if (id == known.size()) {
    check_name_count(known.size() + 1, "devices");
    m_file.run.add(device);
  }
  return id;
}

std::string numbered_name(const std::string& name, std::size_t count) {
  return count == 1 ? name : fmt::format("{}#{}", name, count);
}

}  // namespace portune::store
