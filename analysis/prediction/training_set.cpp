#include "analysis/prediction/training_set.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/results/imported.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

bool differs_only_in_driver(DeviceClass left, const DeviceClass& right) {
  left.driver = right.driver;
  return left == right;
}

/// A name alone does not tell how many cores a processor was given.
bool is_named_by(const DeviceClass& ours, const DeviceClass& foreign) {
  return is_imported(foreign) && ours.kind != DeviceKind::cpu && ours.model == foreign.model;
}

}  // namespace

void require_time(const Observation& observation) {
  if (!std::isnormal(observation.time_ms) || observation.time_ms < 0) {
    throw InputError(fmt::format("{} has the time {} ms on {}", observation.workload,
                                 observation.time_ms, observation.device.model));
  }
}

TrainingSet::TrainingSet(std::vector<Observation> observations,
                         std::span<const DeviceProfile> profiles) {
  std::ranges::for_each(observations, require_time);
  m_observations = without_repeats(std::move(observations));
  for (const DeviceProfile& profile : profiles) {
    if (!profile.attributes.empty()) {
      m_devices[enlist(profile.device_class)].attributes = profile.attributes;
    } else if (std::ranges::count(m_observations, profile.device_class, &Observation::device) > 0) {
      enlist(profile.device_class);
    }
  }
  for (const Observation& observation : m_observations) {
    enlist(observation.device);
  }
  m_labels = labels_of(m_devices);
  arrange_cases();
  find_levels();
  for (std::size_t device = 0; device < m_devices.size(); ++device) {
    std::vector<const Observation*> measured;
    for (const Case& entry : m_cases) {
      if (entry.on[device] != nullptr) {
        measured.push_back(entry.on[device]);
      }
    }
    m_paces.emplace_back(m_devices[device].attributes, measured);
  }
}

std::size_t TrainingSet::enlist(const DeviceClass& device_class) {
  const auto place = static_cast<std::size_t>(
      std::ranges::find(m_devices, device_class, &DeviceProfile::device_class) - m_devices.begin());
  if (place == most_devices) {
    throw InputError(
        fmt::format("there are more than the limit of {} classes of device", most_devices));
  }
  if (place == m_devices.size()) {
    m_devices.push_back({device_class});
  }
  return place;
}

void TrainingSet::arrange_cases() {
  std::map<std::pair<std::string, decltype(Extent::sizes)>, std::vector<const Observation*>> table;
  std::map<std::string, std::string> applications;
  for (const Observation& observation : m_observations) {
    auto& row = table[{observation.workload, observation.extent.sizes}];
    row.resize(m_devices.size());
    row[enlist(observation.device)] = &observation;
    applications.try_emplace(observation.workload, observation.application.empty()
                                                       ? observation.workload
                                                       : observation.application);
  }
  std::set<std::string> distinct;
  for (const auto& [workload, application] : applications) {
    distinct.insert(application);
  }
  m_application_count = distinct.size();
  std::map<std::string, std::size_t> groups;
  for (auto& [key, row] : table) {
    const std::string& group = m_application_count > 1 ? applications[key.first] : key.first;
    m_cases.push_back({groups.try_emplace(group, groups.size()).first->second, std::move(row)});
  }
  m_group_count = groups.size();
}

/// Tukey's median polish: a log time is a device's level plus a case's.
void TrainingSet::find_levels() {
  constexpr int sweeps = 8;
  m_levels.resize(m_devices.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    std::vector<std::vector<double>> rests(m_devices.size());
    for (const Case& entry : m_cases) {
      std::vector<double> above_levels;
      for (std::size_t device = 0; device < m_devices.size(); ++device) {
        if (const Observation* observation = entry.on[device]) {
          above_levels.push_back(std::log(observation->time_ms) - m_levels[device].value_or(0));
        }
      }
      const double case_level = median(above_levels);
      for (std::size_t device = 0; device < m_devices.size(); ++device) {
        if (const Observation* observation = entry.on[device]) {
          rests[device].push_back(std::log(observation->time_ms) - case_level);
        }
      }
    }
    std::ranges::transform(rests, m_levels.begin(), [](const std::vector<double>& rest) {
      return rest.empty() ? std::nullopt : std::optional(median(rest));
    });
  }
}

std::optional<std::size_t> TrainingSet::find(const DeviceClass& device_class) const {
  std::optional<std::size_t> alike;
  for (std::size_t i = 0; i < m_devices.size(); ++i) {
    const DeviceClass& known = m_devices[i].device_class;
    if (known == device_class) {
      return i;
    }
    if (differs_only_in_driver(known, device_class) || is_named_by(device_class, known) ||
        (is_imported(device_class) && device_class.model == m_labels[i])) {
      alike = i;
    }
  }
  return alike;
}

std::optional<std::size_t> TrainingSet::find_measured(const DeviceClass& device_class) const {
  const std::optional<std::size_t> place = find(device_class);
  return place && is_measured(*place) ? place : std::nullopt;
}

double TrainingSet::typical_log_ratio(std::size_t source, std::size_t target) const {
  std::vector<double> ratios;
  for (const Case& entry : m_cases) {
    if (entry.on[source] != nullptr && entry.on[target] != nullptr) {
      ratios.push_back(std::log(entry.on[target]->time_ms) - std::log(entry.on[source]->time_ms));
    }
  }
  return ratios.empty() ? m_levels[target].value() - m_levels[source].value() : median(ratios);
}

}  // namespace portune::analysis
