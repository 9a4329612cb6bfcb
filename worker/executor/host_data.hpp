// A workload's whole buffers in host memory, indexed by BufferId.
#pragma once

#include <vector>

#include "portune/workload.hpp"
#include "worker/executor/elements.hpp"

namespace portune::worker {

using HostData = std::vector<Bytes>;

[[nodiscard]] HostData initial_data(const Workload& workload, const Declaration& declaration);
/// Fills zeroed buffers, but leaves zeros in write-only outputs that are checked by their sum.
void fill_for_start(const Workload& workload, const Declaration& declaration,
                    std::span<const HostBuffer> buffers);
/// New buffers, filled likewise.
[[nodiscard]] HostData starting_data(const Workload& workload, const Declaration& declaration);
/// Applies Workload::reference.
[[nodiscard]] HostData reference_data(const Workload& workload, HostData initial);

}  // namespace portune::worker
