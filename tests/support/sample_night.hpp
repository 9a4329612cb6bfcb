// Made-up nights, shaped like those of `portune bench`.
#pragma once

#include <span>
#include <string>

#include "core/results/run.hpp"

namespace portune::testing {

/// One problem on one device, whose parameter X has a default of 1 and a winner of 2.
struct SampleEntry {
  std::string problem = "blur";
  std::string model = "Model A";
  /// The winner's; the default takes twice as long. With 0, both fail.
  double time_ms = 10;
  std::string driver = "1.0";
  bool rechecked = true;
};

/// A search and heats for each entry, on the given day of March 2026.
[[nodiscard]] Run sample_night(int day, std::span<const SampleEntry> entries);

}  // namespace portune::testing
