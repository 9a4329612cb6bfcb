#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "worker/messages.hpp"

namespace portune::orchestrator {

using worker::Slot;

/// What the scheduler wants done. Results and attempts are stored before the messages are sent.
struct Decisions {
  struct Result {
    Slot slot = 0;
    Values configuration;
    std::uint32_t final_round = 0;
    Measurement measurement;
  };
  struct Attempt {
    Slot slot = 0;
    Values configuration;
  };
  /// The device has been given up, since it fails what is known to work.
  struct SetAside {
    Slot slot = 0;
    std::string reason;
  };

  std::vector<Result> results;
  std::vector<Attempt> attempts;
  std::vector<SetAside> set_aside;
  /// Each is for the rank that drives the device.
  std::vector<std::pair<Slot, worker::ToWorker>> messages;
};

}  // namespace portune::orchestrator
