#pragma once

#include <memory>
#include <optional>
#include <string>

#include "worker/rank/compile_pool.hpp"

namespace portune::worker {

/// Finds the configuration whose outputs stand in for a missing reference on one device: the first
/// of the briefing's that can be built and launched there.
class Baseline {
 public:
  Baseline(const Node& node, CompilePool& pool);

  /// False if none is needed, or if all have failed.
  [[nodiscard]] bool is_wanted() const { return m_order != nullptr; }
  /// What a fresh executor should adopt; nothing while that is being built.
  [[nodiscard]] std::optional<Candidate> candidate();

  /// Returns a note for the user if it is not the one that they were told of.
  [[nodiscard]] std::optional<std::string> accept();
  /// Throws DeviceUnusable if it was accepted before: then the device has changed, not it.
  void reject(Status status, const std::string& reason);
  /// Why nothing can be verified.
  [[nodiscard]] const std::string& first_failure() const { return m_first_failure; }

 private:
  void order_next();

  const Node& m_node;
  CompilePool& m_pool;
  std::size_t m_next = 0;
  std::shared_ptr<const Order> m_order;
  bool m_accepted = false;
  std::string m_first_failure;
};

}  // namespace portune::worker
