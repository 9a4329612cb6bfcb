// Which slices of a buffer a part of a split run holds.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/workload/element.hpp"
#include "portune/workload.hpp"

namespace portune::worker {

[[nodiscard]] inline std::size_t bytes_of(const Buffer& buffer) {
  return buffer.length * size_of(buffer.type);
}

[[nodiscard]] inline bool is_reduced(const Buffer& buffer) {
  return buffer.distribution != Distribution::replicated &&
         buffer.distribution != Distribution::partitioned;
}

[[nodiscard]] inline Range held_slices(const Buffer& buffer, std::int64_t extent, Range part) {
  if (buffer.distribution != Distribution::partitioned) {
    return {0, extent};
  }
  return {std::max<std::int64_t>(0, part.begin - buffer.halo),
          std::min(extent, part.end + buffer.halo)};
}

/// The size of that many slices. A buffer that is not partitioned is only ever taken whole.
[[nodiscard]] inline std::size_t bytes_of(const Buffer& buffer, std::int64_t extent,
                                          std::int64_t slices) {
  return slices == extent ? bytes_of(buffer)
                          : bytes_of(buffer) / static_cast<std::size_t>(extent) *
                                static_cast<std::size_t>(slices);
}

/// What a part of that many slices holds at most, wherever it lies.
[[nodiscard]] inline std::size_t most_held_bytes(const Buffer& buffer, std::int64_t extent,
                                                 std::int64_t slices) {
  return buffer.distribution == Distribution::partitioned
             ? bytes_of(buffer, extent, std::min(extent, slices + 2 * buffer.halo))
             : bytes_of(buffer);
}

/// Its size is not positive if they have nothing in common.
[[nodiscard]] inline Range overlap(Range first, Range second) {
  return {std::max(first.begin, second.begin), std::min(first.end, second.end)};
}

/// The first number from which on `holds` does, or the range's end.
[[nodiscard]] std::int64_t first_where(Range range, const auto& holds) {
  while (range.size() > 0) {
    if (const std::int64_t middle = range.begin + range.size() / 2; holds(middle)) {
      range.end = middle;
    } else {
      range.begin = middle + 1;
    }
  }
  return range.end;
}

}  // namespace portune::worker
