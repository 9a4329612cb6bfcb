// What one run of a workload achieves, which turns its time into rates.
#pragma once

#include <string>

namespace portune {

/// Counts the plain algorithm, so it is the same for every configuration. One that fuses steps can
/// therefore seem to pass the device's bandwidth.
struct Work {
  /// How many of `unit` there are.
  double amount = 0;
  /// In the plural: "cell updates".
  std::string unit;
  /// The compulsory traffic: in each step, every input read once and every output written once.
  double bytes = 0;
  /// The arithmetic that the algorithm asks for, without that on addresses.
  double operations = 0;

  bool operator==(const Work&) const = default;
};

}  // namespace portune
