// A job and the devices that could share it, as plain numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "analysis/balance/link.hpp"

namespace portune::analysis::balance {

/// What the parts hand each other when a phase ends. They wait for each other there.
struct Exchange {
  /// How many slices a part receives on each side.
  std::int64_t halo = 0;
  /// Of one slice, over all buffers whose halos are refreshed.
  double halo_slice_bytes = 0;
  /// Of all buffers that are combined.
  double reduced_bytes = 0;
  /// Whether a part computes its edges first, and its interior while they travel.
  bool overlaps = false;
  /// Whether parts combine in pairs, as MPI does. Otherwise each sends its copy to every other.
  bool reduces_in_tree = false;
};

/// Data that is cut along the axis, and data of which each part has a copy.
struct Volume {
  double per_slice = 0;
  double whole = 0;

  [[nodiscard]] double bytes(std::int64_t slices) const {
    return whole + per_slice * static_cast<double>(slices);
  }
};

struct Job {
  /// The number of slices.
  std::int64_t extent = 1;
  /// Every part begins at a multiple of this.
  std::int64_t granularity = 1;
  /// How many slices a part holds beyond each end of its own. The solver gives no part fewer, so
  /// only neighbours need to exchange.
  std::int64_t halo = 0;
  std::int64_t steps = 1;
  /// Those of one step. A phase that shares nothing has none.
  std::vector<Exchange> exchanges;
  /// What a device must have room for.
  Volume held;
  /// What starts on the host, and what ends there. Nothing, if the data lives on the devices.
  Volume uploaded;
  Volume downloaded;
};

/// What the whole job, with all of its steps, costs one device.
struct Costs {
  /// Computing time that does not shrink with the share.
  double fixed_ms = 0;
  /// Must be positive.
  double slice_ms = 1;
  /// Spent between kernels, on starting them and hearing that they have ended.
  double launch_ms = 0;
  Link upload;
  Link download;
  /// For each exchange, to let its queue run dry and start it again, if its copies' latencies do
  /// not hold that.
  double sync_ms = 0;
};

/// That a participant is one of several parts of a processor. The others are its rivals.
struct Tenancy {
  /// The same for all of them.
  std::size_t processor = 0;
  double cores = 1;
  double rival_cores = 1;
  /// How many times as long a slice takes while all its rivals work as it does alone.
  double crowding = 1;
};

struct Participant {
  /// The rank that drives it.
  std::uint32_t node = 0;
  Costs costs;
  /// The slices that its work-groups span. A tile that is begun costs as much as a whole one.
  std::int64_t tile = 1;
  double memory_bytes = std::numeric_limits<double>::infinity();
  /// With one, `costs` are those of the participant alone.
  std::optional<Tenancy> tenancy;
};

struct Machine {
  /// Their parts lie along the axis in this order, so keep those of a node together.
  std::vector<Participant> participants;
  Network network;
};

/// Each participant's number of slices; 0 for one that takes no part.
using Shares = std::vector<std::int64_t>;

}  // namespace portune::analysis::balance
