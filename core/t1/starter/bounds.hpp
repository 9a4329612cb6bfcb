// What a kernel's counts measure: its integer arguments, such as `width`. It is a guess.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/t1/starter/indexing.hpp"

namespace portune::t1::starter {

struct AxisBound {
  /// Their product is its length. Empty if nothing tells.
  std::vector<std::string> counts;
  /// Whether work-items beyond that length do no harm.
  bool is_checked = false;
  /// Whether a whole group works on each of its points, as on a matrix's row.
  bool has_group_for_each = false;
};

struct Bounds {
  /// One for each of the Indexing's.
  std::vector<AxisBound> axes;
  /// The counts at which a loop ends that is along no axis.
  Words of_loops;
  /// Those of them that the kernel seems to take in whole tiles only.
  Words of_whole_tiles;
  /// The buffers that have several elements for each point, as in `rgb[3 * i]`.
  std::map<std::string, int> strides;
  /// How many neighbouring elements every configuration takes at once.
  int granule = 1;
};

[[nodiscard]] Bounds bounds_of(const KernelText& text, const Indexing& indexing,
                               const Words& counts);

}  // namespace portune::t1::starter
