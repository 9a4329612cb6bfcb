#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "worker/parcel.hpp"
#include "worker/split/messages.hpp"
#include "worker/split/switchboard.hpp"

namespace portune::worker::splitting {

/// Stands in for other ranks' parts: turns rings into parcels, and parcels into rings.
class Courier {
 public:
  Courier(const Switchboard& board, const Muster& muster);

  /// Also hands on what had no room when it was delivered.
  [[nodiscard]] std::vector<Parcel> take_parcels();
  void deliver(std::string&& parcel);

  /// Whether `take_parcels` has anything to do.
  [[nodiscard]] bool has_work() const;
  /// Whether the transport still holds parcels, which may not move unless it is polled.
  [[nodiscard]] bool is_sending();

 private:
  struct Outlet {
    std::size_t from = 0;
    std::size_t to = 0;
    std::uint32_t rank = 0;
    Ring ring;
  };
  struct Inlet {
    std::size_t to = 0;
    Ring ring;
    /// Parcels, and how much of the first is done with.
    std::deque<std::string> backlog;
    std::size_t offset = 0;
  };

  [[nodiscard]] bool can_take_from(const Outlet& outlet) const;
  void hand_on(Inlet& inlet);

  const Switchboard& m_board;
  std::uint64_t m_serial;
  std::vector<Outlet> m_outlets;
  /// By sender and recipient.
  std::map<std::pair<std::size_t, std::size_t>, Inlet> m_inlets;
  std::vector<std::weak_ptr<const std::string>> m_sending;
};

}  // namespace portune::worker::splitting
