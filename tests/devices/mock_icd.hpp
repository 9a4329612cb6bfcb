#pragma once

#include <cstdint>

namespace portune::testing {

/// What the mock driver does in a build or a launch, by the value of a problem's parameter
/// MOCK_BUILD or MOCK_LAUNCH.
enum class Quirk : std::uint8_t {
  none,
  crashes,
  /// Ends the process, with a status of success.
  exits,
  /// For longer than any test waits.
  stalls,
  /// Takes half a second, and records that it is at work all along.
  dawdles,
  /// A process's first build of it fails, and the log does not say why.
  stumbles,
};

}  // namespace portune::testing
