#include "worker/split/part/postbox.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace portune::worker::splitting {
namespace {

/// A part that has waited this long is ahead of another, and can afford to be woken.
constexpr Seconds longest_spin = Milliseconds(0.5);
/// Too short for any time limit, so not worth waking the rank for.
constexpr Seconds short_wait = beat_interval / 2;

}  // namespace

Postbox::Postbox(const order::Join& join, Pulse pulse, std::function<void()> wake_rank)
    : m_board(join.ranks, join.ranks.at(join.part), join.segment),
      m_own_part(join.part),
      m_spinner(join.has_own_cores),
      m_pulse(std::move(pulse)),
      m_wake_rank(std::move(wake_rank)) {
  for (std::size_t part = 0; part < m_board.parts(); ++part) {
    if (part != m_own_part) {
      m_peers.emplace(part, Peer{m_board.ring(m_own_part, part), m_board.ring(part, m_own_part)});
    }
  }
}

void Postbox::send(std::size_t to, std::span<const std::byte> bytes) {
  Peer& peer = m_peers.at(to);
  peer.unsent.push_back(bytes);
  ++m_unsent;
  if (!m_board.is_local(to)) {
    m_remote.push_back(&peer);
    // It takes longer to wake than most halos take to copy.
    alert_rank();
  }
  push(to, peer);
}

void Postbox::receive(std::size_t from, std::span<std::byte> bytes) {
  Ring& ring = m_peers.at(from).incoming;
  while (!bytes.empty()) {
    push_all();
    if (const std::size_t count = ring.take(bytes); count > 0) {
      bytes = bytes.subspan(count);
      if (ring.was_full_before(count)) {
        notify(from);
      }
      continue;
    }
    if (!m_board.is_local(from)) {
      alert_rank();
    }
    await([&] { return ring.size() > 0 || can_push(); });
  }
}

void Postbox::settle() {
  for (push_all(); m_unsent > 0; push_all()) {
    await([this] { return can_push(); });
  }
  await_pickup();
  m_board.seat(m_own_part).set_urgency(Urgency::none);
}

bool Postbox::meet_all(bool raise_hand) {
  const std::array greeting{raise_hand ? std::byte{1} : std::byte{0}};
  for (const auto& [part, peer] : m_peers) {
    send(part, greeting);
  }
  bool any_raised = raise_hand;
  for (const auto& [part, peer] : m_peers) {
    std::array<std::byte, 1> reply{};
    receive(part, reply);
    any_raised = any_raised || reply[0] != std::byte{0};
  }
  settle();
  return any_raised;
}

void Postbox::step_away() {
  if (!m_remote.empty()) {
    await_pickup();
    m_board.seat(m_own_part).set_urgency(Urgency::soon);
  }
}

void Postbox::alert_rank() {
  if (Seat& seat = m_board.seat(m_own_part); seat.urgency() != Urgency::now) {
    seat.set_urgency(Urgency::now);
    notify_rank();
  }
}

Seconds Postbox::take_waiting_time() { return std::exchange(m_waited, {}); }

void Postbox::push(std::size_t to, Peer& peer) {
  while (!peer.unsent.empty() && !peer.outgoing.is_full()) {
    std::span<const std::byte>& bytes = peer.unsent.front();
    bytes = bytes.subspan(peer.outgoing.put(bytes));
    if (bytes.empty()) {
      peer.unsent.pop_front();
      --m_unsent;
    }
    notify(to);
  }
}

void Postbox::push_all() {
  for (auto peer = m_peers.begin(); m_unsent > 0 && peer != m_peers.end(); ++peer) {
    push(peer->first, peer->second);
  }
}

bool Postbox::can_push() const {
  return m_unsent > 0 && std::ranges::any_of(m_peers, [](const auto& peer) {
           return !peer.second.unsent.empty() && !peer.second.outgoing.is_full();
         });
}

void Postbox::await_pickup() {
  await([this] {
    return std::ranges::all_of(m_remote,
                               [](const Peer* peer) { return peer->outgoing.size() == 0; });
  });
  m_remote.clear();
}

void Postbox::await(const std::function<bool()>& is_ready) {
  const Stopwatch watch;
  while (!is_ready()) {
    const Seconds waited = watch.elapsed();
    if (waited < longest_spin && m_spinner.is_advisable()) {
      m_spinner.turn([] { return false; });
      continue;
    }
    // No time limit applies here: that of the part which holds this one up does.
    const bool is_long = waited >= short_wait;
    if (is_long) {
      m_pulse(Activity::host);
    }
    m_board.seat(m_own_part).sleep_unless(is_ready, is_long ? Seconds(1) : short_wait);
  }
  m_waited += watch.elapsed();
}

void Postbox::notify(std::size_t part) {
  if (m_board.is_local(part)) {
    m_board.seat(part).wake();
  } else {
    notify_rank();
  }
}

void Postbox::notify_rank() {
  if (m_board.rank_is_asleep().exchange(false)) {
    m_wake_rank();
  }
}

}  // namespace portune::worker::splitting
