#pragma once

#include <memory>
#include <optional>

#include "worker/children/child.hpp"
#include "worker/rank/node.hpp"

namespace portune::worker {

/// A child on a device, which keeps off the cores of any CPU device that is being timed.
class Tenant {
 public:
  /// Starts the child, unless it is given one. It opens the device once it has been seated.
  Tenant(const Node& node, request::Open opening, std::unique_ptr<Child> veteran);

  [[nodiscard]] Child& child() { return *m_child; }
  [[nodiscard]] const Child& child() const { return *m_child; }
  [[nodiscard]] bool is_open() const { return m_open; }
  /// Whether it has work, and so wants cores.
  [[nodiscard]] bool is_working() const { return m_opening || m_child->is_busy(); }

  /// As Child::poll. Any outcome gives up the seat.
  [[nodiscard]] std::optional<Outcome> poll();

  /// Lets it run on these cores beside other background work. If there are none, or they have just
  /// been seized, pauses it and returns false.
  bool seat(const devices::Cores& cores);
  void unseat();
  /// For cores that the caller has seized.
  void bind(const devices::Cores& cores);

  /// Whether the next size can have the child: none of the user's code is under way in it.
  [[nodiscard]] bool can_stay_on() const { return !m_open || !m_child->is_busy(); }
  /// The tenant is then fit only to be destroyed.
  [[nodiscard]] std::unique_ptr<Child> release() { return std::move(m_child); }

 private:
  void open_if_seated();

  const Node& m_node;
  std::unique_ptr<Child> m_child;
  /// Until it has been sent. A runtime sizes its thread pool by the mask that it starts under.
  std::optional<request::Open> m_opening;
  bool m_open = false;
  devices::Cores m_bound_to;
  std::optional<Claim> m_seat;
  std::uint32_t m_generation = 0;
};

/// Counts children in a row that failed to open a device.
class OpeningFailures {
 public:
  /// True if the child opened. Throws DeviceUnusable when trying again would be in vain.
  bool judge(const Outcome& outcome);

 private:
  int m_count = 0;
};

}  // namespace portune::worker
