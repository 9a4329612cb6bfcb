// Which slices of a buffer a part of a split run holds.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/element.hpp"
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

}  // namespace portune::worker
