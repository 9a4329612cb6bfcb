// Builds one device's configurations ahead of its executor. It uses processes, since drivers
// serialise the builds of threads, and a compiler may crash.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "worker/rank/tenant.hpp"
#include "worker/rank/veterans.hpp"

namespace portune::worker {

/// One configuration's place in the pool. Letting go of it withdraws the order.
struct Order {
  Values configuration;
  /// Empty until the build has ended, well or badly.
  std::shared_ptr<const reply::Built> built;
  bool in_hand = false;
  int attempts = 0;
};

class CompilePool {
 public:
  /// `veterans` is as for Lane.
  CompilePool(const Node& node, const PlacedDevice& device, Veterans* veterans);

  [[nodiscard]] std::shared_ptr<const Order> order(Values configuration, bool urgent);

  /// Takes in the builds that have ended, adding to `costs`.
  void collect(Costs& costs);
  /// Begins waiting builds, and starts the compilers that they need.
  void hand_out();
  /// Ends idle compilers beyond `needed`. A driver takes its time over each, which is better spent
  /// beside the last builds than after the finals.
  void shrink_to(std::size_t needed);
  /// Leaves the compilers that can stay on to the veterans.
  void stand_down();
  /// Seats the working compilers on `free`. False if any had to be paused.
  bool seat(const devices::Cores& free);
  [[nodiscard]] bool is_working() const;

  void for_each_child(const std::function<void(const Child&)>& visit) const;

 private:
  struct Compiler {
    Compiler(const Node& node, const request::Open& opening, Veteran veteran)
        : tenant(node, opening, std::move(veteran.child)), builds(veteran.builds) {}

    Tenant tenant;
    std::weak_ptr<Order> order;
    /// Of the build in hand.
    std::optional<Values> key;
    int builds;
    bool dismissed = false;

    [[nodiscard]] bool is_idle() const { return !dismissed && !tenant.is_working(); }
  };

  /// The values that decide what is compiled.
  [[nodiscard]] Values key_of(const Values& configuration) const;
  /// False if the compiler is to be replaced.
  [[nodiscard]] bool collect_from(Compiler& compiler, Costs& costs);
  void remember(const Values& key, const std::shared_ptr<const reply::Built>& built);
  /// True if the order waits no more. Otherwise `unserved` may gain its key.
  [[nodiscard]] bool serve(const std::shared_ptr<Order>& order, std::vector<Values>& unserved);

  const Node& m_node;
  const PlacedDevice& m_device;
  Veterans* m_veterans;
  request::Open m_opening;
  std::list<Compiler> m_compilers;
  OpeningFailures m_opening_failures;
  std::deque<std::weak_ptr<Order>> m_waiting;

  std::map<Values, std::shared_ptr<const reply::Built>> m_built;
  /// Its keys, oldest first.
  std::deque<Values> m_ages;
  std::size_t m_built_bytes = 0;
};

}  // namespace portune::worker
