// What the parts of a split job send each other from rank to rank.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace portune::worker {

/// How a parcel begins. Other messages begin with their number, which is never so large.
inline constexpr std::string_view parcel_mark = "\xff\xff\xff\xff\xff\xff\xff\xff";

struct Parcel {
  std::uint32_t rank = 0;
  /// Whoever carries it keeps a share until it has left, and the worker stays alert until then.
  std::shared_ptr<const std::string> bytes;
};

}  // namespace portune::worker
