#include "orchestrator/cluster/cluster.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::orchestrator {
namespace {

using worker::ToRoot;
using worker::ToWorker;

/// So that a flood of results cannot keep the root from answering them.
constexpr int most_envelopes = 256;

std::shared_ptr<const std::string> pack(const std::vector<ToWorker>& messages) {
  return std::make_shared<const std::string>(wire::encode(messages));
}

}  // namespace

Cluster::Cluster(Transport& transport, worker::Worker& own_worker, Seconds lease)
    : m_transport(transport),
      m_own_worker(own_worker),
      m_lease(lease),
      m_roster(transport.size(), lease) {}

Cluster::~Cluster() {
  try {
    dismiss();
    release();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Another error is on its way to the user, and the workers give up on a silent root.
  }
}

template <class Answer>
void Cluster::await(std::vector<std::optional<Answer>>& answers) {
  for (Rank awaited = 0; awaited < size();) {
    if (stop_signal() != 0) {
      throw SystemError("stopped by a signal before anything was measured");
    }
    if (answers[awaited] || !m_roster.is_present(awaited)) {
      ++awaited;
      continue;
    }
    for (Event& event : exchange()) {
      if (auto* answer = std::get_if<Answer>(std::get_if<ToRoot>(&event.what))) {
        answers[event.rank] = std::move(*answer);
      }
    }
  }
  for (Rank rank = 0; rank < size(); ++rank) {
    if (!m_roster.is_present(rank)) {
      answers[rank].reset();
    }
  }
}

Inventories Cluster::take_inventories() {
  Inventories inventories(size());
  inventories[root_rank] = m_own_worker.inventory();
  await(inventories);
  return inventories;
}

void Cluster::add_hip_cards(Inventories& inventories) {
  for (Rank rank = 0; rank < size(); ++rank) {
    post(rank, worker::HipInquiry{});
  }
  std::vector<std::optional<worker::HipCards>> answers(size());
  m_roster.begin_grace(m_clock.now());
  await(answers);
  m_roster.end_grace();
  for (Rank rank = 0; rank < size(); ++rank) {
    std::optional<worker::Inventory>& inventory = inventories[rank];
    if (!inventory || !answers[rank]) {
      inventory.reset();
      continue;
    }
    std::ranges::move(answers[rank]->devices, std::back_inserter(inventory->program_devices));
    if (!answers[rank]->trouble.empty()) {
      inventory->trouble = answers[rank]->trouble;
    }
  }
}

void Cluster::brief(std::span<const Rank> ranks, worker::Briefing briefing) {
  std::vector<ToWorker> messages;
  messages.emplace_back(std::move(briefing));
  std::shared_ptr<const std::string> bytes;
  for (const Rank rank : ranks) {
    if (rank == root_rank) {
      m_own_worker.accept(messages.front());
    } else {
      bytes = bytes ? bytes : pack(messages);
      m_transport.send(rank, bytes);
    }
  }
}

void Cluster::post(Rank rank, ToWorker message) { m_posted[rank].push_back(std::move(message)); }

std::vector<Cluster::Event> Cluster::exchange(Seconds longest_wait) {
  send_posted();
  std::vector<Event> events;
  collect(events);
  if (events.empty()) {
    m_own_worker.wait(size() > 1 ? std::min(m_pacer.next_sleep(), longest_wait) : longest_wait);
  } else {
    m_pacer.note_activity();
  }
  return events;
}

void Cluster::recess() {
  for (Rank rank = 0; rank < size(); ++rank) {
    if (!m_farewells.contains(rank)) {
      post(rank, worker::Recess{});
      m_unrested.insert(rank);
    }
  }
  send_posted();
}

std::vector<Cluster::Event> Cluster::dismiss() {
  std::vector<Event> events;
  if (std::exchange(m_dismissed, true)) {
    return events;
  }
  std::set<Rank> working;
  for (Rank rank = 0; rank < size(); ++rank) {
    post(rank, worker::Dismissal{});
    if (m_roster.is_present(rank)) {
      working.insert(rank);
    }
  }
  std::optional<Stopwatch> since_signal;
  // After a signal, the launcher is about to kill whoever is left.
  while (!working.empty() && !(since_signal && since_signal->elapsed() > Seconds(2))) {
    for (Event& event : exchange()) {
      if (std::holds_alternative<Lost>(event.what)) {
        working.erase(event.rank);
      } else if (std::holds_alternative<ToRoot>(event.what)) {
        events.push_back(std::move(event));
      }
    }
    if (stop_signal() != 0 && !since_signal) {
      since_signal.emplace();
    }
  }
  return events;
}

void Cluster::release() {
  const bool all_present = !has_casualties() && !m_left_early;
  const auto last_word = pack({worker::Release{all_present}});
  for (Rank rank = root_rank + 1; rank < size(); ++rank) {
    m_transport.send(rank, last_word);
  }
  if (all_present) {
    m_transport.expect_all_to_close();
  } else if (has_casualties()) {
    m_transport.expect_stragglers();
  }
}

void Cluster::send_posted() {
  if (const Seconds now = m_clock.now(); now >= m_next_heartbeat) {
    m_next_heartbeat = now + m_lease / 3;
    for (Rank rank = root_rank + 1; rank < size(); ++rank) {
      // One that has said its farewell still waits for its release.
      if (m_roster.is_present(rank) || (m_dismissed && m_farewells.contains(rank))) {
        post(rank, worker::Heartbeat{});
      }
    }
  }
  for (const auto& [rank, messages] : std::exchange(m_posted, {})) {
    if (rank != root_rank) {
      m_transport.send(rank, pack(messages));
      continue;
    }
    for (const ToWorker& message : messages) {
      m_own_worker.accept(message);
    }
  }
}

void Cluster::collect(std::vector<Event>& events) {
  for (ToRoot& message : m_own_worker.advance()) {
    take(root_rank, std::move(message), events);
  }
  for (worker::Parcel& parcel : m_own_worker.take_parcels()) {
    m_transport.send(parcel.rank, std::move(parcel.bytes));
  }
  const Seconds now = m_clock.now();
  for (int count = 0; count < most_envelopes; ++count) {
    std::optional<Transport::Envelope> envelope = m_transport.receive();
    if (!envelope) {
      // Only now is a rank's silence not just the root being behind.
      for (const Rank rank : m_roster.expire(now)) {
        events.push_back({rank, Lost{}});
      }
      return;
    }
    const Rank rank = envelope->source;
    if (m_roster.hear(rank, now)) {
      events.push_back({rank, Back{}});
    }
    if (envelope->bytes.starts_with(worker::parcel_mark)) {
      m_own_worker.deliver(std::move(envelope->bytes));
      continue;
    }
    for (ToRoot& message : wire::decode<std::vector<ToRoot>>(envelope->bytes)) {
      take(rank, std::move(message), events);
    }
  }
}

void Cluster::take(Rank rank, ToRoot message, std::vector<Event>& events) {
  if (std::holds_alternative<worker::Farewell>(message)) {
    m_farewells.insert(rank);
    m_left_early = m_left_early || !m_dismissed;
    m_roster.give_up(rank);
    events.push_back({rank, Lost{}});
  } else if (std::holds_alternative<worker::Rested>(message)) {
    m_unrested.extract(rank);
  } else if (!std::holds_alternative<worker::Heartbeat>(message) && !m_unrested.contains(rank)) {
    events.push_back({rank, std::move(message)});
  }
}

}  // namespace portune::orchestrator
