#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "worker/children/child.hpp"
#include "worker/rank/node.hpp"
#include "worker/split/courier.hpp"
#include "worker/split/messages.hpp"
#include "worker/split/spinner.hpp"
#include "worker/split/switchboard.hpp"

namespace portune::worker::splitting {

/// A rank's share of a split job: it watches its parts' executors, and carries their messages.
///
/// The rank moves to its parts' cores and any spare ones. It spins there only while a part waits
/// for it, and otherwise sleeps until an executor wakes it, so it takes no core from a kernel.
class Host {
 public:
  Host(const Node& node, const Muster& muster);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  void pass_on(Letter letter);
  /// Whatever its executors have answered. After a Mishap, the object is of no more use.
  [[nodiscard]] std::vector<FromRank> advance();
  /// As those of Worker.
  void wait(Seconds at_most);
  [[nodiscard]] std::vector<Parcel> take_parcels();
  void deliver(std::string&& parcel);

 private:
  [[nodiscard]] Urgency urgency() const;
  [[nodiscard]] std::uint32_t changes_of_urgency() const;
  void sleep(Seconds at_most);

  const Node& m_node;
  devices::Cores m_former_cores;
  Spinner m_spinner;
  Switchboard m_board;
  Courier m_courier;
  /// By part.
  std::map<std::size_t, Child> m_executors;
  /// Of the CPU parts whose runtimes have yet to start their threads.
  std::map<std::size_t, devices::Cores> m_cores_to_pin;
  Urgency m_urgency = Urgency::none;
  Stopwatch m_quiet;
};

}  // namespace portune::worker::splitting
