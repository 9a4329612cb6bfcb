// Which slices go from which part to which. Every part works that out for itself.
#pragma once

#include <cstddef>
#include <vector>

#include "worker/split/protocol.hpp"

namespace portune::worker::splitting {

struct Route {
  std::size_t peer = 0;
  BufferId buffer = 0;
  Range slices;
};

/// One part's. What one sends to another is in the order in which that one receives it.
struct Routes {
  std::vector<Route> sends;
  std::vector<Route> receives;
  /// Buffers that all of `members` combine.
  std::vector<BufferId> reductions;
  std::vector<std::size_t> members;
};

/// The parts that have slices.
[[nodiscard]] std::vector<std::size_t> members_of(const Layout& layout);

/// What makes the buffers that a phase shares consistent.
[[nodiscard]] Routes routes_after(const Phase& phase, const Outline& outline, const Layout& layout,
                                  std::size_t own_part);

/// What gives each part all that it holds of the writable buffers under the new layout.
[[nodiscard]] Routes routes_between(const Layout& before, const Layout& after,
                                    const Outline& outline, std::size_t own_part);

/// What brings the outputs to the judging part, whose own are sent to itself.
[[nodiscard]] Routes routes_of_outputs(const Outline& outline, const Layout& layout,
                                       std::size_t own_part);

/// The stretches in which a part computes a phase that can overlap: what others wait for, and last
/// the rest. It is just the part where nothing would be left for last.
[[nodiscard]] std::vector<Range> boundaries_first(Range part, const Routes& routes,
                                                  std::size_t own_part, std::int64_t granularity);

}  // namespace portune::worker::splitting
