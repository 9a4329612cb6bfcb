#pragma once

#include <tuple>

#include "core/support/time.hpp"

namespace portune::worker {

/// Where the time of one part of a split job went, by its host's clock.
struct PartTimes {
  /// From launching a phase until the device is done, with the halo copies that are queued there.
  Milliseconds computing{};
  /// For other parts' halos and contributions: their lag, and the time on the way.
  Milliseconds waiting{};
  /// Handing those over and combining them.
  Milliseconds exchanging{};
  /// Loading inputs and fetching outputs, if the run was to include that.
  Milliseconds transferring{};
  /// Passing slices on at checkpoints.
  Milliseconds moving{};
  /// Compiles at launch that no preview foresaw. They are in the wall time, but in no other.
  Milliseconds compiling{};
  /// The share of `computing` in which kernels ran, by the device's clock.
  Milliseconds kernels{};

  PartTimes& operator+=(const PartTimes& more) {
    computing += more.computing;
    waiting += more.waiting;
    exchanging += more.exchanging;
    transferring += more.transferring;
    moving += more.moving;
    compiling += more.compiling;
    kernels += more.kernels;
    return *this;
  }

  static auto fields(auto& self) {
    return std::tie(self.computing, self.waiting, self.exchanging, self.transferring, self.moving,
                    self.compiling, self.kernels);
  }
};

}  // namespace portune::worker
