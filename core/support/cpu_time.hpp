#pragma once

#include <ctime>

#include "core/support/time.hpp"

namespace portune {

/// What this process has used so far. Unlike wall time, it leaves out waiting for a busy machine.
[[nodiscard]] inline Seconds cpu_time() {
  return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

}  // namespace portune
