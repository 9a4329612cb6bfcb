// From a workload's time on one device to its time on others. docs/prediction.md has the method.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/prediction/observation.hpp"
#include "core/stored_model.hpp"

namespace portune::analysis {

/// What is known of one workload, and the size at which its times are wanted.
struct Query {
  /// At least one, at any sizes and on any classes. Counters and declared work help, and none is
  /// needed.
  std::vector<Observation> measured;
  /// By default that of the last of `measured`.
  std::optional<Extent> extent;
};

/// A time as `time_ms` of results counts it: kernels by the device's clock, without transfers.
struct Forecast {
  enum class Basis : std::uint8_t {
    /// The query has this class at this size.
    measured,
    /// It has this class at other sizes.
    scaled,
    /// The model was trained on this class.
    trained,
    /// The class is known only by its probed attributes.
    attributes,
  };

  double time_ms = 0;
  /// The 80% interval.
  double low_ms = 0;
  double high_ms = 0;
  /// The part of `time_ms` that the launches would take with no work in them. A share s of the work
  /// takes about `overhead_ms + s * (time_ms - overhead_ms)`.
  double overhead_ms = 0;
  Basis basis = Basis::trained;
};

struct Forecasts {
  /// One for each target. Nothing for a class that is neither known nor probed.
  std::vector<std::optional<Forecast>> times;
  /// Sentences for the user, on how the query is far from the training data.
  std::vector<std::string> warnings;
};

/// Copies are cheap, and `predict` may be called from several threads.
class PortabilityModel {
 public:
  static constexpr std::string_view kind = "portability";

  /// Trains. Throws InputError unless some workload was measured on two classes.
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

  /// `targets` need attributes only if `find` does not know them. Throws InputError if it knows
  /// none of the measured classes, and `targets` gives attributes for none of them either.
  [[nodiscard]] Forecasts predict(const Query& query, std::span<const DeviceProfile> targets) const;

 private:
  struct State;
  std::shared_ptr<const State> m_state;
};

}  // namespace portune::analysis
