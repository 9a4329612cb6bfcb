#include "worker/split/host.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "devices/threads.hpp"
#include "worker/split/protocol.hpp"

namespace portune::worker::splitting {
namespace {

/// On the cores of a part that waits. One that waits longer has time to spare for a late start.
constexpr Seconds long_spin = Milliseconds(2);
/// Where kernels may be running: long enough for a neighbour that is waiting to take a parcel.
constexpr Seconds short_spin = Milliseconds(0.05);
/// For a part that waits, and for one that does not. An executor cuts either short.
constexpr Seconds longest_doze = Milliseconds(1);
constexpr Seconds longest_sleep = Milliseconds(20);

constexpr std::chrono::microseconds short_slice{200};

/// Since Linux 6.12, a thread with short time slices gets a busy core as soon as it wakes, and no
/// larger share of it. Zero is the default. The C library has no declarations for this.
void ask_for_slice(std::chrono::nanoseconds slice) {
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::int64_t runtime, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0) {
    attributes.runtime = slice.count();
    syscall(SYS_sched_setattr, 0, &attributes, 0);
  }
}

FromRank news_from(std::size_t part, Outcome outcome) {
  try {
    return Letter{part, get<SplitFrame>(reply_or_throw(std::move(outcome))).bytes};
  } catch (const InputError& error) {
    return Mishap{part, error.what(), true};
  } catch (const SystemError& error) {
    return Mishap{part, error.what()};
  }
}

}  // namespace

Host::Host(const Node& node, const Muster& muster)
    : m_node(node),
      m_former_cores(node.topology().cores_of(getpid())),
      m_spinner(std::ranges::all_of(muster.berths, &Berth::has_own_cores)),
      m_board(muster.ranks, muster.ranks.at(muster.berths.at(0).part)),
      m_courier(m_board, muster) {
  devices::Cores cores = muster.spare_cores;
  for (const Berth& berth : muster.berths) {
    Child& executor =
        m_executors.try_emplace(berth.part, node.scratch(), node.settings()).first->second;
    // A runtime sizes its thread pool by the mask that it starts under.
    std::ignore = node.topology().bind(executor.pid(), berth.cores);
    const order::Join join{.opening = node.opening(request::Role::split_part, berth.device),
                           .configuration = berth.configuration,
                           .part = berth.part,
                           .ranks = muster.ranks,
                           .segment = m_board.segment(),
                           .has_own_cores = berth.has_own_cores};
    executor.ask(SplitFrame{wire::encode(Order(join))});
    if (berth.device.is_cpu() && berth.has_own_cores) {
      m_cores_to_pin[berth.part] = berth.cores;
    }
    cores = devices::set_union(cores, berth.cores);
  }
  std::ignore = node.topology().bind(getpid(), cores);
  ask_for_slice(short_slice);
}

Host::~Host() {
  for (const auto& [part, executor] : m_executors) {
    executor.kill();
  }
  std::ignore = m_node.topology().bind(getpid(), m_former_cores);
  ask_for_slice({});
}

void Host::pass_on(Letter letter) {
  m_executors.at(letter.part).ask(SplitFrame{std::move(letter.bytes)});
  m_quiet.lap();
}

std::vector<FromRank> Host::advance() {
  std::vector<FromRank> news;
  for (auto& [part, executor] : m_executors) {
    if (std::optional<Outcome> outcome = executor.poll()) {
      if (const auto opened = m_cores_to_pin.extract(part)) {
        devices::pin_runtime_threads(executor.pid(), opened.mapped());
      }
      news.push_back(news_from(part, std::move(*outcome)));
      m_quiet.lap();
    }
  }
  return news;
}

void Host::wait(Seconds at_most) {
  if (const Urgency before = std::exchange(m_urgency, urgency()); m_urgency > before) {
    m_quiet.lap();
  }
  const bool is_sending = m_courier.is_sending();
  const Seconds quiet = m_quiet.elapsed();
  // Not even a yield, which could give the core to a kernel for good.
  if (m_courier.has_work() || (m_urgency != Urgency::now && is_sending && quiet < short_spin)) {
    return;
  }
  if (m_urgency == Urgency::now && quiet < long_spin && m_spinner.is_advisable()) {
    m_spinner.turn(
        [this, before = changes_of_urgency()] { return changes_of_urgency() != before; });
  } else if (m_urgency == Urgency::now) {
    sleep(std::min(quiet / 8, longest_doze));
  } else if (is_sending || m_urgency == Urgency::soon) {
    // Each look costs a kernel some microseconds of one core, so the gaps double.
    sleep(std::clamp(quiet, short_spin, longest_doze));
  } else {
    const auto is_busy = [](const auto& entry) { return entry.second.is_busy(); };
    sleep(std::ranges::any_of(m_executors, is_busy) ? longest_sleep : at_most);
  }
}

void Host::sleep(Seconds at_most) {
  std::vector<pollfd> interests;
  interests.reserve(m_executors.size());
  for (const auto& [part, executor] : m_executors) {
    interests.push_back(executor.interest());
  }
  m_board.rank_is_asleep() = true;
  if (urgency() <= m_urgency && !m_courier.has_work()) {
    wait_for(interests, at_most);
  }
  m_board.rank_is_asleep() = false;
}

std::vector<Parcel> Host::take_parcels() {
  std::vector<Parcel> parcels = m_courier.take_parcels();
  if (!parcels.empty()) {
    m_quiet.lap();
  }
  return parcels;
}

void Host::deliver(std::string&& parcel) {
  m_courier.deliver(std::move(parcel));
  m_quiet.lap();
}

Urgency Host::urgency() const {
  Urgency most = Urgency::none;
  for (const auto& [part, executor] : m_executors) {
    most = std::max(most, m_board.seat(part).urgency());
  }
  return most;
}

std::uint32_t Host::changes_of_urgency() const {
  std::uint32_t changes = 0;
  for (const auto& [part, executor] : m_executors) {
    changes += m_board.seat(part).changes();
  }
  return changes;
}

}  // namespace portune::worker::splitting
