// Keeps one device supplied with an executor, and gets that executor the device to itself.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "worker/rank/tenant.hpp"
#include "worker/rank/veterans.hpp"

namespace portune::worker {

class ExecutorPost {
 public:
  /// `veterans` is as for Lane.
  ExecutorPost(const Node& node, const PlacedDevice& device, Veterans* veterans);

  /// Starts an executor if there is none.
  void staff();
  /// Kills the executor.
  void vacate();
  /// Leaves it to the veterans, if it can stay on.
  void stand_down();
  /// Whether an executor has opened the device and has no request in hand.
  [[nodiscard]] bool is_idle() const;
  /// Each new executor has to adopt one.
  [[nodiscard]] bool lacks_baseline() const { return m_lacks_baseline; }
  void note_baseline_adopted() { m_lacks_baseline = false; }

  /// Call until it is true, then `ask`. With `alone`, a part of a CPU waits for all the others too.
  [[nodiscard]] bool take_turn(bool alone);
  void give_up_turn();
  void ask(Request request);
  /// The outcome of `ask`, which ends the turn. The executor's own notes go to `notes`. If an
  /// instrument ends the executor there is no outcome, and the next one must be asked again.
  [[nodiscard]] std::optional<Outcome> poll(Costs& costs, std::vector<std::string>& notes);
  /// How long the last request took.
  [[nodiscard]] Seconds time_taken() const { return m_taken; }

  /// Seats an executor that is starting. False if anything here is kept waiting for a core.
  bool seat(const devices::Cores& free);
  /// Whether the executor is starting, waiting for a turn or taking one.
  [[nodiscard]] bool is_working() const {
    return m_executor && (m_waiting || m_executor->is_working());
  }
  [[nodiscard]] bool is_waiting_for_turn() const { return m_waiting; }

  void for_each_child(const std::function<void(const Child&)>& visit) const;

 private:
  /// Keeps later executors from the instruments that may have done it, and returns a note.
  [[nodiscard]] std::string ban_instruments(const Demise& demise);
  [[nodiscard]] bool take_cpu_turn(Tenant& executor, bool alone);
  [[nodiscard]] bool take_card_turn(Tenant& executor);
  /// The cores that the executor should use out of `free`; none if it must wait.
  [[nodiscard]] devices::Cores choose_from(const devices::Cores& free) const;

  const Node& m_node;
  const PlacedDevice& m_device;
  Veterans* m_veterans;
  devices::Cores m_near_cores;
  request::Open m_opening;
  bool m_may_meter = true;
  std::optional<Tenant> m_executor;
  OpeningFailures m_opening_failures;
  bool m_lacks_baseline = true;
  Seconds m_taken{};

  struct Turn {
    std::uint32_t generation = 0;
    bool alone = false;
    std::optional<Claim> make_way;
    std::optional<Claim> reserved;
    std::optional<Claim> seized;
  };
  Turn m_turn;
  bool m_waiting = false;
  bool m_lacks_core = false;
  Stopwatch m_since_turn;
};

}  // namespace portune::worker
