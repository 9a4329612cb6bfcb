#pragma once

#include <exception>

#include "core/device.hpp"

namespace portune::worker {

/// What an exception from a configuration's turn makes of it. Most are the device's; the rest come
/// from the workload's own code.
[[nodiscard]] inline Status status_of(const std::exception& error) {
  const auto* failure = dynamic_cast<const ConfigurationFailure*>(&error);
  return failure != nullptr ? failure->status() : Status::runtime_failed;
}

}  // namespace portune::worker
