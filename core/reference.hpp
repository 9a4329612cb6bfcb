#pragma once

#include <span>
#include <vector>

#include "portune/margins.hpp"

namespace portune {

/// Computes the reference of any workload, with margins if it has them.
[[nodiscard]] inline std::vector<Margins> compute_reference(const Workload& workload,
                                                            std::span<const HostBuffer> buffers) {
  if (const auto* with_margins = dynamic_cast<const WorkloadWithMargins*>(&workload)) {
    return with_margins->reference_with_margins(buffers);
  }
  workload.reference(buffers);
  return {};
}

}  // namespace portune
