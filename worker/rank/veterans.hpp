// The children that one size of a problem leaves to the next. They have their device open, which
// on a GPU takes longer than to tune a size.
#pragma once

#include <memory>
#include <vector>

#include "worker/children/child.hpp"

namespace portune::worker {

struct Veteran {
  /// Null if there is none. It may still be opening the device for the last size.
  std::unique_ptr<Child> child;
  /// For a compiler, how many programs it has built.
  int builds = 0;
};

/// Those of one device.
struct Veterans {
  Veteran executor;
  std::vector<Veteran> compilers;
};

}  // namespace portune::worker
