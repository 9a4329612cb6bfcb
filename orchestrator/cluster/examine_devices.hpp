#pragma once

#include <optional>
#include <string>
#include <vector>

#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"

namespace portune::orchestrator {

inline constexpr Seconds default_examination_timeout{60};

/// Has the ranks fill in each device's examination, before any session. Returns notes for the user.
///
/// One device of each class is probed for all; if none can be, they have no attributes. A rank that
/// falls silent is struck from the plan, with the devices that no other sees. `timeout` is for one
/// call into a driver, and `allowance` for all: what is unfinished by then is dropped. Throws
/// SystemError on a stop signal, or if it loses every device.
[[nodiscard]] std::vector<std::string> examine_devices(
    Cluster& cluster, DevicePlan& plan, worker::Scrutiny scrutiny,
    Seconds timeout = default_examination_timeout, std::optional<Seconds> allowance = {});

}  // namespace portune::orchestrator
