// Who may use which of a host's cores and cards, agreed between all of a job's ranks there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "core/support/descriptor.hpp"
#include "devices/cores.hpp"

namespace portune::worker {

/// Held until it is destroyed, or its process dies.
using Claim = Descriptor;

/// Each resource is one byte of a file, and a claim is a lock on it. Nothing here waits.
///
/// A CPU device is timed in two moves. It reserves its cores, which tells background work to leave
/// them; once that has, it can seize them.
class Turns {
 public:
  explicit Turns(std::filesystem::path file);

  [[nodiscard]] std::optional<Claim> reserve(const devices::Cores& cores) const;
  [[nodiscard]] std::optional<Claim> seize(const devices::Cores& cores) const;
  [[nodiscard]] std::optional<Claim> seize_card(std::uint32_t card) const;

  [[nodiscard]] devices::Cores unreserved(const devices::Cores& cores) const;
  /// For background work, any amount of which can share a core.
  [[nodiscard]] std::optional<Claim> share(const devices::Cores& cores) const;

  enum class Flag : std::uint8_t {
    /// A card's work was left with no core at all, and is not done yet.
    starved,
    /// A device is waiting to have all cores, so no other should begin a turn.
    make_way,
  };
  [[nodiscard]] std::optional<Claim> raise(Flag flag) const;
  [[nodiscard]] bool is_raised(Flag flag) const;

 private:
  enum class Zone : std::uint8_t { flags, cards, reserved_cores, used_cores };

  [[nodiscard]] Descriptor open_file() const;
  [[nodiscard]] std::optional<Claim> claim(Zone zone, std::span<const unsigned> items,
                                           short type) const;
  [[nodiscard]] bool is_claimed(Zone zone, unsigned first, unsigned count) const;

  std::filesystem::path m_path;
  /// Holds no lock, so it sees them all.
  Descriptor m_observer;
};

}  // namespace portune::worker
