// How one class of device's times follow the size of a workload.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "analysis/prediction/observation.hpp"

namespace portune::analysis {

class Pace {
 public:
  /// From what the probe found and what was measured on the class. Either may be empty.
  Pace(std::span<const Counter> attributes, std::span<const Observation* const> measured);

  /// What a launch takes with no work in it.
  [[nodiscard]] double launch_ms() const { return m_launch_ms; }
  /// Whether that was probed or measured. Otherwise it is a guess.
  [[nodiscard]] bool knows_launch() const { return m_knows_launch; }
  /// What that work usually takes, less the launches. Nothing if the work or the rates are unknown.
  [[nodiscard]] std::optional<double> usual_ms(const Extent& extent) const;

  /// How many times more there is to do at `to`: by the declared work, or else by the buffers, or
  /// else by the product of the sizes.
  [[nodiscard]] double growth(const Extent& from, const Extent& to) const;
  /// Whether the counter is in proportion to the work.
  [[nodiscard]] bool grows(const Counter& counter) const;

 private:
  void learn_rates(std::span<const Observation* const> measured);
  void learn_launch(std::span<const Observation* const> measured);
  void learn_growing_counters(std::span<const Observation* const> measured);

  double m_launch_ms = 0;
  bool m_knows_launch = false;
  double m_byte_ms = 0;
  double m_operation_ms = 0;
  /// Foreign counters have no units to go by, so these are the ones that rose with the time.
  std::set<std::string, std::less<>> m_growing;
};

}  // namespace portune::analysis
