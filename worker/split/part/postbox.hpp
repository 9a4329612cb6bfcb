#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "worker/split/protocol.hpp"
#include "worker/split/spinner.hpp"
#include "worker/split/switchboard.hpp"

namespace portune::worker::splitting {

/// A part's streams to and from the others. They carry no lengths or tags, since both ends work out
/// from the same order what comes next.
class Postbox {
 public:
  Postbox(const order::Join& join, Pulse pulse, std::function<void()> wake_rank);

  [[nodiscard]] std::size_t own_part() const { return m_own_part; }

  /// Never waits, so the bytes must last until `settle`.
  void send(std::size_t to, std::span<const std::byte> bytes);
  void receive(std::size_t from, std::span<std::byte> bytes);
  /// Ends an exchange: waits until all that was sent has left, and lets the rank rest.
  void settle();
  /// Returns once all parts have called it, and tells whether any of them raised its hand.
  bool meet_all(bool raise_hand = false);

  /// Before computing in mid-exchange: has the rank take what was sent, and keep looking meanwhile.
  void step_away();
  /// Has the rank look out for messages until `settle`.
  void alert_rank();

  /// How long it has waited since the last call.
  Seconds take_waiting_time();

 private:
  struct Peer {
    Ring outgoing;
    Ring incoming;
    std::deque<std::span<const std::byte>> unsent;
  };

  void push(std::size_t to, Peer& peer);
  void push_all();
  [[nodiscard]] bool can_push() const;
  /// Once kernels fill the cores, the rank may not get one for milliseconds.
  void await_pickup();
  void await(const std::function<bool()>& is_ready);
  /// Wakes whoever is at the other end of that part's rings.
  void notify(std::size_t part);
  void notify_rank();

  Switchboard m_board;
  std::size_t m_own_part;
  Spinner m_spinner;
  Pulse m_pulse;
  std::function<void()> m_wake_rank;
  std::map<std::size_t, Peer> m_peers;
  std::size_t m_unsent = 0;
  /// The peers on other ranks that something has been sent to in this exchange.
  std::vector<const Peer*> m_remote;
  Seconds m_waited{};
};

}  // namespace portune::worker::splitting
