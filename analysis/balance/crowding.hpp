// What parts of one processor cost each other. They draw on one supply of cache, memory bandwidth
// and power, and often on the threads of one core.
#pragma once

#include <vector>

#include "analysis/balance/part.hpp"

namespace portune::analysis::balance {

[[nodiscard]] bool has_tenants(const Machine& machine);

/// For each participant, the cores of its processor that the members have. 0 if it is no tenant.
[[nodiscard]] std::vector<double> busy_cores(const Machine& machine, const Members& members);

/// With the members' costs while just they work, and none of their crowding left to apply. A tenant
/// is slowed in proportion to the cores of its rivals among them.
[[nodiscard]] Machine crowded(Machine machine, const Members& members);

/// Sets the crowding of tenants that differ in size, from their costs alone, and returns whether
/// there are any. What a slice takes one core grows in a line with the cores that are busy,
/// whichever part has them. So side by side, all cores are about equally fast. They also get one
/// sync time, since at an exchange all wait for whichever was unlucky.
bool infer_crowding(Machine& machine);

}  // namespace portune::analysis::balance
