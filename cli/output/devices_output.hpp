// What `portune devices` prints.
#pragma once

#include <span>

#include "orchestrator/cluster/device_plan.hpp"

namespace portune::cli {

void print_devices(std::span<const orchestrator::PlannedDevice> devices);
void print_devices_json(std::span<const orchestrator::PlannedDevice> devices);

}  // namespace portune::cli
