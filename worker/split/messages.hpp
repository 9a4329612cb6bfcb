// What the root and a rank say to each other about a split job, inside a SplitMessage.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "worker/messages.hpp"

namespace portune::worker::splitting {

/// A part that a rank is to keep an executor for.
struct Berth {
  std::size_t part = 0;
  DeviceInfo device;
  Values configuration;
  devices::Cores cores;
  /// Whether no other part computes on them, so that spinning there costs nobody anything.
  bool has_own_cores = false;

  static auto fields(auto& self) {
    return std::tie(self.part, self.device, self.configuration, self.cores, self.has_own_cores);
  }
};

/// Follows a Briefing, and holds until a Recess. Each berth's executor gives an answer to it.
struct Muster {
  /// Tells this job's parcels from those of an earlier one that are still on their way.
  std::uint64_t serial = 0;
  /// The rank of each part.
  std::vector<std::uint32_t> ranks;
  /// There is at least one.
  std::vector<Berth> berths;
  /// Those of its host that no CPU part has.
  devices::Cores spare_cores;

  static auto fields(auto& self) {
    return std::tie(self.serial, self.ranks, self.berths, self.spare_cores);
  }
};

/// An order on its way to an executor, or an answer on its way back.
struct Letter {
  std::size_t part = 0;
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.part, self.bytes); }
};

/// The rank has ended all its executors, because of this one.
struct Mishap {
  std::size_t part = 0;
  std::string reason;
  bool bad_input = false;

  static auto fields(auto& self) { return std::tie(self.part, self.reason, self.bad_input); }
};

using ToRank = std::variant<Muster, Letter>;
using FromRank = std::variant<Letter, Mishap>;

}  // namespace portune::worker::splitting
