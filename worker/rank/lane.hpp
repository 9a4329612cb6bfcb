// One device's jobs on their way from the compile pool through the executor.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "worker/rank/baseline.hpp"
#include "worker/rank/compile_pool.hpp"
#include "worker/rank/executor_post.hpp"

namespace portune::worker {

class Lane {
 public:
  /// Whatever it has to tell the root goes into `outbox`. It takes children from `veterans` before
  /// it starts any; that is null unless the problem is one of many sizes.
  Lane(const Node& node, PlacedDevice device, std::vector<ToRoot>& outbox, Veterans* veterans);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  void accept(const Lease& lease);
  void accept(const Recall& recall);
  void accept(const Clearance& clearance);

  /// Leaves its children to the veterans, as far as they can stay on.
  void stand_down();

  /// Does whatever can be done without waiting. Throws if the device is of no more use.
  void advance();
  /// Seats background work on `free`. False if any is kept waiting for a core.
  bool seat(const devices::Cores& free);
  /// Whether it is no CPU device and needs cores. A CPU device's own compilers cannot starve: they
  /// get its cores whenever it runs out of built jobs.
  [[nodiscard]] bool is_card_at_work() const;
  [[nodiscard]] bool is_waiting_for_turn() const { return m_post.is_waiting_for_turn(); }

  void for_each_child(const std::function<void(const Child&)>& visit) const;

 private:
  struct Task {
    Job job;
    /// One for each configuration; none while the job awaits its clearance.
    std::vector<std::shared_ptr<const Order>> orders;
    bool announced = false;
    /// Set from its launch on.
    bool committed = false;
    int attempts = 0;

    [[nodiscard]] bool is_built() const;
  };
  using Tasks = std::list<Task>;

  void order_builds(Task& task, bool urgent);
  void announce_next();
  void report_failed_builds();
  void launch_next();
  [[nodiscard]] Request request_for(const Task& task) const;
  void receive(Outcome outcome);
  void receive_failure(const reply::Failed& failed);
  void complete(Tasks::iterator task, std::vector<Finding> findings);
  void tell(std::string note);

  const Node& m_node;
  PlacedDevice m_device;
  std::vector<ToRoot>& m_outbox;
  CompilePool m_pool;
  ExecutorPost m_post;
  Baseline m_baseline;

  /// The one that the executor has, or is about to get, is first and committed.
  Tasks m_tasks;
  bool m_adopting = false;
  TimesToBeat m_to_beat;
  Costs m_costs;
};

}  // namespace portune::worker
