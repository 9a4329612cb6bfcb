// For a workload whose reference knows, element by element, how far a right kernel may stray.
#pragma once

#include <span>
#include <vector>

#include "portune/workload.hpp"

namespace portune {

/// For each element of an output, the largest right difference from the expected value. An infinite
/// one admits any value.
using Margins = std::vector<float>;

/// Derive from this in place of Workload.
class WorkloadWithMargins : public Workload {
 public:
  /// Does the work of Workload::reference, and returns margins by BufferId. Those of an
  /// element-wise output take the place of its tolerance; leave them empty to keep it.
  [[nodiscard]] virtual std::vector<Margins> reference_with_margins(
      std::span<const HostBuffer> buffers) const = 0;

  void reference(std::span<const HostBuffer> buffers) const final {
    static_cast<void>(reference_with_margins(buffers));
  }
};

}  // namespace portune
