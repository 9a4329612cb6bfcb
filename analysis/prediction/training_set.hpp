// The observations that a model holds, arranged as a table of cases by classes of device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/prediction/observation.hpp"
#include "analysis/prediction/pace.hpp"

namespace portune::analysis {

/// Throws InputError unless its time is positive and finite.
void require_time(const Observation& observation);

/// One workload at one size.
struct Case {
  /// Numbers the applications or, if there is only one, the workloads.
  std::size_t group = 0;
  /// For each of the devices; null where it was not measured.
  std::vector<const Observation*> on;

  /// Whether it was measured on two devices or more.
  [[nodiscard]] bool is_shared() const {
    return std::ranges::count(on, nullptr) + 1 < std::ssize(on);
  }
};

class TrainingSet {
 public:
  /// Fitting takes time in proportion to the classes, and choosing a split to their square.
  static constexpr std::size_t most_devices = 128;

  /// Keeps those of `profiles` that were measured or probed. Throws InputError if there are too
  /// many classes, or a time is not positive.
  TrainingSet(std::vector<Observation> observations, std::span<const DeviceProfile> profiles);
  TrainingSet(const TrainingSet&) = delete;
  TrainingSet& operator=(const TrainingSet&) = delete;
  ~TrainingSet() = default;

  [[nodiscard]] const std::vector<Observation>& observations() const { return m_observations; }
  [[nodiscard]] const std::vector<DeviceProfile>& devices() const { return m_devices; }
  /// What each of them is called.
  [[nodiscard]] const std::vector<std::string>& labels() const { return m_labels; }
  /// In the order of their names and sizes, whatever that of the observations.
  [[nodiscard]] const std::vector<Case>& cases() const { return m_cases; }
  [[nodiscard]] std::size_t group_count() const { return m_group_count; }
  [[nodiscard]] std::size_t application_count() const { return m_application_count; }

  /// As PortabilityModel::find.
  [[nodiscard]] std::optional<std::size_t> find(const DeviceClass& device_class) const;
  /// Likewise, but nothing for a device that was only probed.
  [[nodiscard]] std::optional<std::size_t> find_measured(const DeviceClass& device_class) const;
  /// Whether the device has observations, and not only attributes.
  [[nodiscard]] bool is_measured(std::size_t device) const { return m_levels[device].has_value(); }
  [[nodiscard]] const Pace& pace(std::size_t device) const { return m_paces[device]; }

  /// The median of log(time on `target` / time on `source`). If no case has both, it goes by what
  /// each shares with other devices. Both must be measured.
  [[nodiscard]] double typical_log_ratio(std::size_t source, std::size_t target) const;

 private:
  /// Adds it if it is new.
  std::size_t enlist(const DeviceClass& device_class);
  void arrange_cases();
  void find_levels();

  std::vector<Observation> m_observations;
  std::vector<DeviceProfile> m_devices;
  std::vector<std::string> m_labels;
  std::vector<Case> m_cases;
  std::size_t m_group_count = 0;
  std::size_t m_application_count = 0;
  /// Each device's log time on a typical case.
  std::vector<std::optional<double>> m_levels;
  std::vector<Pace> m_paces;
};

}  // namespace portune::analysis
