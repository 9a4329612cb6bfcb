// Child processes under Oclgrind that work through a list of configurations.
#pragma once

#include <deque>
#include <list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "devices/topology.hpp"
#include "worker/children/child.hpp"
#include "worker/host/scratch.hpp"

namespace portune::worker {

/// It has a child for each core of the job, as far as memory allows. Destroying it kills them.
class SimulatorPool {
 public:
  struct Finding {
    Values configuration;
    /// The counts, or why there are none.
    std::variant<reply::Simulated, std::string> outcome;
  };

  /// Configurations are begun in their order.
  SimulatorPool(const ProblemBundle& bundle, std::deque<Values> configurations,
                const SimulationEffort& effort = {});

  [[nodiscard]] bool is_done() const;
  /// Waits for a moment, and returns what has been found since the last call.
  [[nodiscard]] std::vector<Finding> advance();

 private:
  struct Seat {
    explicit Seat(const std::filesystem::path& scratch);

    Child child;
    std::optional<Values> configuration;
    /// Whether that has the memory to itself, so that no further try could do better.
    bool is_alone = false;
  };

  void hand_out();
  /// Nothing if the configuration is to be tried again.
  [[nodiscard]] std::optional<Finding> conclude(Seat& seat, Outcome outcome);

  devices::Topology m_topology;
  devices::Cores m_cores;
  Scratch m_scratch;
  std::filesystem::path m_bundle_file;
  SimulationEffort m_effort;
  std::deque<Values> m_waiting;
  std::list<Seat> m_seats;
  /// It is small until a child has shown how much memory each needs.
  std::size_t m_capacity = m_cores.size() > 1 ? 2 : 1;
  bool m_knows_memory = false;
};

}  // namespace portune::worker
