// For a library of ours that makes workloads from text, as the stencil compiler does.
#pragma once

#include "portune/workload.hpp"

namespace portune {

/// What every Setup that a library gets really is.
class SourceSetup : public Setup {
 public:
  /// The text that PROBLEM named. Empty if that was the library itself.
  [[nodiscard]] virtual InputFile source() const = 0;
};

}  // namespace portune
