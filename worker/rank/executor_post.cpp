#include "worker/rank/executor_post.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "devices/threads.hpp"

namespace portune::worker {

namespace {

/// The system trims a mask to what the process may use, without a word.
void require_cores(const devices::Cores& got, const PlacedDevice& device) {
  if (device.info.is_cpu() && !got.empty() && !std::ranges::includes(got, device.cores)) {
    throw DeviceUnusable(
        DeviceLost::Cause::system,
        fmt::format("its times would be skewed: it needs cores {}, and its rank is "
                    "confined to {}. Give one rank all the cores of the host",
                    devices::to_text(device.cores), devices::to_text(got)));
  }
}

}  // namespace

ExecutorPost::ExecutorPost(const Node& node, const PlacedDevice& device, Veterans* veterans)
    : m_node(node),
      m_device(device),
      m_veterans(veterans),
      m_near_cores(node.topology().cores_near(device.info.bus_address)),
      m_opening(node.opening(request::Role::executor, device.info)) {}

void ExecutorPost::staff() {
  if (!m_executor) {
    m_executor.emplace(m_node, m_opening,
                       m_veterans != nullptr ? std::move(m_veterans->executor.child) : nullptr);
    m_lacks_baseline = true;
  }
}

void ExecutorPost::vacate() {
  m_executor.reset();
  give_up_turn();
}

void ExecutorPost::stand_down() {
  if (m_veterans != nullptr && m_executor && m_executor->can_stay_on()) {
    m_veterans->executor = {m_executor->release()};
    vacate();
  }
}

bool ExecutorPost::is_idle() const { return m_executor && !m_executor->is_working(); }

bool ExecutorPost::take_turn(bool alone) {
  if (m_turn.generation != m_node.generation() || m_turn.alone != alone) {
    give_up_turn();
    m_turn = {m_node.generation(), alone};
  }
  m_waiting = !m_executor || !(m_device.info.is_cpu() ? take_cpu_turn(*m_executor, alone)
                                                      : take_card_turn(*m_executor));
  return !m_waiting;
}

void ExecutorPost::give_up_turn() {
  m_turn = {};
  m_waiting = m_lacks_core = false;
  if (m_executor && !m_executor->is_working()) {
    m_executor->unseat();
  }
}

void ExecutorPost::ask(Request request) {
  if (auto* measure = std::get_if<request::Measure>(&request)) {
    measure->meter = measure->meter && m_may_meter;
  } else if (auto* race = std::get_if<request::Race>(&request)) {
    race->meter = race->meter && m_may_meter;
  }
  m_executor.value().child().ask(request);
}

std::optional<Outcome> ExecutorPost::poll(Costs& costs, std::vector<std::string>& notes) {
  if (!m_executor) {
    return std::nullopt;
  }
  const bool was_open = m_executor->is_open();
  const bool was_asked = m_executor->child().is_busy();
  std::optional<Outcome> outcome = m_executor->poll();
  if (!outcome) {
    return std::nullopt;
  }
  const Seconds taken = m_executor->child().time_taken();
  if (!was_open) {
    costs.preparing += taken;
    if (m_opening_failures.judge(*outcome)) {
      std::ranges::copy(get<reply::Done>(get<Reply>(*outcome)).notes, std::back_inserter(notes));
      require_cores(m_node.topology().cores_of(m_executor->child().pid()), m_device);
      if (m_device.info.is_cpu() && m_device.cores != m_node.cores()) {
        // A part of a CPU is timed as it will run in a split job.
        devices::pin_runtime_threads(m_executor->child().pid(), m_device.cores);
      }
    } else {
      vacate();
    }
    return std::nullopt;
  }
  // The turn lasts until the process is gone, since its kernel may still be running.
  const auto* demise = std::get_if<Demise>(&*outcome);
  if (demise != nullptr) {
    m_executor.reset();
  }
  give_up_turn();
  m_taken = taken;
  m_since_turn.lap();
  if (demise != nullptr && demise->last.instrumented) {
    notes.push_back(ban_instruments(*demise));
    return std::nullopt;
  }
  if (const auto* measured = std::get_if<reply::Measured>(std::get_if<Reply>(&*outcome))) {
    std::ranges::copy(measured->notes, std::back_inserter(notes));
  }
  return was_asked ? outcome : std::nullopt;
}

bool ExecutorPost::seat(const devices::Cores& free) {
  if (m_executor && !m_executor->is_open()) {
    return m_executor->seat(choose_from(free));
  }
  return !m_lacks_core;
}

void ExecutorPost::for_each_child(const std::function<void(const Child&)>& visit) const {
  if (m_executor) {
    visit(m_executor->child());
  }
}

// A search for energy needs its meter, so that is the last to go.
std::string ExecutorPost::ban_instruments(const Demise& demise) {
  m_may_meter = m_may_meter && std::exchange(m_opening.settings.counters, false);
  return fmt::format("on {}, {} from here on: while an instrument was at work, {}",
                     m_device.info.device_class.model,
                     m_may_meter ? "no instrument gives counters" : "no energy is read",
                     demise.description);
}

bool ExecutorPost::take_cpu_turn(Tenant& executor, bool alone) {
  const Turns& turns = m_node.turns();
  const devices::Cores& cores = alone ? m_node.cores() : m_device.cores;
  if (!m_turn.reserved) {
    // Work that the last turn starved gets the cores for as long as that turn had them.
    if (m_since_turn.elapsed() < m_taken && turns.is_raised(Turns::Flag::starved)) {
      return false;
    }
    if (!alone && turns.is_raised(Turns::Flag::make_way)) {
      return false;
    }
    if (alone && !m_turn.make_way) {
      m_turn.make_way = turns.raise(Turns::Flag::make_way);
    }
    m_turn.reserved = turns.reserve(cores);
  }
  if (m_turn.reserved && !m_turn.seized) {
    m_turn.seized = turns.seize(cores);
  }
  if (m_turn.seized) {
    executor.bind(m_device.cores);
  }
  return m_turn.seized.has_value();
}

// A driver's host thread spins while it waits, so this executor needs a core as compilers do.
bool ExecutorPost::take_card_turn(Tenant& executor) {
  if (!m_turn.seized) {
    m_turn.seized = m_node.turns().seize_card(m_device.card);
  }
  m_lacks_core =
      m_turn.seized && !executor.seat(choose_from(m_node.turns().unreserved(m_node.cores())));
  return m_turn.seized && !m_lacks_core;
}

devices::Cores ExecutorPost::choose_from(const devices::Cores& free) const {
  if (m_device.info.is_cpu()) {
    return std::ranges::includes(free, m_device.cores) ? m_device.cores : devices::Cores{};
  }
  const devices::Cores near = devices::intersection(free, m_near_cores);
  return near.empty() ? free : near;
}

}  // namespace portune::worker
