// From a workload's time on one device to its time on others. docs/prediction.md has the method.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/prediction/forecast.hpp"
#include "analysis/prediction/observation.hpp"
#include "core/results/stored_model.hpp"

namespace portune::analysis {

/// What is known of one workload, and the size at which its times are wanted.
struct Query {
  /// At least one, at any sizes and on any classes. Counters and declared work help, and none is
  /// needed.
  std::vector<Observation> measured;
  /// By default that of the last of `measured`.
  std::optional<Extent> extent;
};

struct Forecasts {
  /// One for each target. Nothing for a class that is neither known nor probed.
  std::vector<std::optional<Forecast>> times;
  /// Phrases for the user, on how the query is far from what the model has seen. The intervals may
  /// then be too narrow.
  std::vector<std::string> warnings;
};

class TrainingSet;

/// Copies are cheap, and `predict` may be called from several threads.
class PortabilityModel {
 public:
  static constexpr std::string_view kind = "portability";

  /// Throws InputError if there is nothing to learn: no probe, no result of our own, and no
  /// workload that was measured on two classes.
  PortabilityModel(std::vector<Observation> observations, std::span<const DeviceProfile> devices);
  /// Restores one from `store::read_models`. Throws InputError, naming the file.
  explicit PortabilityModel(const ModelFile& file);

  [[nodiscard]] StoredModel stored() const;

  /// The classes that it knows, by training or by their attributes.
  [[nodiscard]] const std::vector<DeviceProfile>& devices() const;
  /// What it was trained on. Those of one workload can serve as a query.
  [[nodiscard]] const std::vector<Observation>& observations() const;
  /// The one of `devices()` that stands for the class: itself, or else the same hardware under
  /// another driver or by its imported name.
  [[nodiscard]] std::optional<std::size_t> find(const DeviceClass& device_class) const;
  /// `targets` begin as `devices()`. Adds those of `profiles` that were probed and that they lack,
  /// and gives attributes to those that have none. Returns whether any was probed.
  bool add_probed(std::span<const DeviceProfile> profiles,
                  std::vector<DeviceProfile>& targets) const;

  /// `targets` need attributes only if `find` does not know them. Throws InputError if it knows
  /// none of the measured classes, and `targets` gives attributes for none of them either.
  [[nodiscard]] Forecasts predict(const Query& query, std::span<const DeviceProfile> targets) const;
  /// Far cheaper than one by one. A counter is used if at least half of the queries have it.
  [[nodiscard]] std::vector<Forecasts> predict(std::span<const Query> queries,
                                               std::span<const DeviceProfile> targets) const;

  [[nodiscard]] const TrainingSet& training() const { return *m_training; }

 private:
  std::shared_ptr<const TrainingSet> m_training;
};

}  // namespace portune::analysis
