// A workload's whole buffers in host memory, indexed by BufferId.
#pragma once

#include <vector>

#include "portune/margins.hpp"
#include "worker/executor/elements.hpp"

namespace portune::worker {

using HostData = std::vector<Bytes>;

[[nodiscard]] HostData initial_data(const Workload& workload, const Declaration& declaration);
/// Fills zeroed buffers, but leaves zeros in write-only outputs that are checked by their sum.
void fill_for_start(const Workload& workload, const Declaration& declaration,
                    std::span<const HostBuffer> buffers);
/// New buffers, filled likewise.
[[nodiscard]] HostData starting_data(const Workload& workload, const Declaration& declaration);

struct Reference {
  HostData data;
  /// By BufferId. Empty for an output that has none.
  std::vector<Margins> margins;
};

/// Applies Workload::reference.
[[nodiscard]] Reference reference_of(const Workload& workload, const Declaration& declaration,
                                     HostData initial);

}  // namespace portune::worker
