#include "worker/simulation/simulator_pool.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "core/support/wire.hpp"
#include "devices/launcher.hpp"
#include "worker/simulation/oclgrind.hpp"

namespace portune::worker {
namespace {

/// How many fit in half of the host's memory.
std::size_t room_for(std::int64_t child_bytes) {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 /
                                  std::max<std::int64_t>(child_bytes, 1));
}

}  // namespace

// Steps bound a simulation, so the time limit only catches an interpreter that is itself stuck.
SimulatorPool::Seat::Seat(const std::filesystem::path& scratch)
    : child(scratch, {.launch_timeout = std::chrono::minutes(5)}, oclgrind_wrapper()) {}

SimulatorPool::SimulatorPool(const ProblemBundle& bundle, std::deque<Values> configurations,
                             const SimulationEffort& effort)
    : m_cores(m_topology.cores_of(devices::grant_holder())),
      m_scratch(unique_name()),
      m_bundle_file(m_scratch.path() / "problem"),
      m_effort(effort),
      m_waiting(std::move(configurations)) {
  write_file(m_bundle_file, wire::encode(bundle));
}

bool SimulatorPool::is_done() const {
  return m_waiting.empty() && std::ranges::none_of(m_seats, [](const Seat& seat) {
           return seat.configuration.has_value();
         });
}

std::vector<SimulatorPool::Finding> SimulatorPool::advance() {
  std::vector<pollfd> interests(m_seats.size());
  std::ranges::transform(m_seats, interests.begin(),
                         [](const Seat& seat) { return seat.child.interest(); });
  wait_for(interests, Milliseconds(50));

  std::vector<Finding> findings;
  for (auto seat = m_seats.begin(); seat != m_seats.end();) {
    std::optional<Outcome> outcome = seat->child.poll();
    const bool is_gone = outcome && std::holds_alternative<Demise>(*outcome);
    if (outcome && seat->configuration) {
      if (auto finding = conclude(*seat, std::move(*outcome))) {
        findings.push_back(std::move(*finding));
      }
    }
    seat = is_gone ? m_seats.erase(seat) : std::next(seat);
  }
  hand_out();
  return findings;
}

void SimulatorPool::hand_out() {
  while (!m_waiting.empty()) {
    auto seat =
        std::ranges::find_if(m_seats, [](const Seat& other) { return !other.configuration; });
    if (seat == m_seats.end()) {
      if (m_seats.size() >= m_capacity) {
        return;
      }
      seat = m_seats.emplace(m_seats.end(), m_scratch.path());
      // `mpirun` may have bound this rank to one core.
      std::ignore = m_topology.bind(seat->child.pid(), m_cores);
    }
    seat->configuration = std::move(m_waiting.front());
    m_waiting.pop_front();
    seat->is_alone = m_capacity == 1 && m_seats.size() == 1;
    seat->child.ask(request::Simulate{m_bundle_file, m_effort, *seat->configuration});
  }
}

std::optional<SimulatorPool::Finding> SimulatorPool::conclude(Seat& seat, Outcome outcome) {
  Values configuration = *std::exchange(seat.configuration, std::nullopt);
  if (const auto* demise = std::get_if<Demise>(&outcome)) {
    if (demise->cause == Demise::Cause::killed && !seat.is_alone) {
      // Memory is shorter than it seemed, as under a batch system's limit.
      m_capacity = std::max<std::size_t>(m_capacity / 2, 1);
      m_waiting.push_front(std::move(configuration));
      return std::nullopt;
    }
    return Finding{std::move(configuration), demise->description};
  }
  auto& reply = std::get<Reply>(outcome);
  if (const auto* fatal = std::get_if<reply::Fatal>(&reply)) {
    return Finding{std::move(configuration), fatal->message};
  }
  auto& simulated = std::get<reply::Simulated>(reply);
  if (!std::exchange(m_knows_memory, true)) {
    m_capacity =
        std::max<std::size_t>(1, std::min(m_cores.size(), room_for(simulated.memory_bytes)));
  }
  return Finding{std::move(configuration), std::move(simulated)};
}

}  // namespace portune::worker
