#include "worker/rank/baseline.hpp"

#include <fmt/core.h>

#include <utility>

namespace portune::worker {

Baseline::Baseline(const Node& node, CompilePool& pool) : m_node(node), m_pool(pool) {
  order_next();
}

std::optional<Candidate> Baseline::candidate() {
  while (m_order && m_order->built && m_order->built->measurement.status != Status::ok) {
    const Measurement failure = m_order->built->measurement;
    reject(failure.status, failure.reason);
  }
  if (!m_order || !m_order->built) {
    return std::nullopt;
  }
  return Candidate{m_order->configuration, m_order->built->binaries};
}

std::optional<std::string> Baseline::accept() {
  if (std::exchange(m_accepted, true) || m_first_failure.empty()) {
    return std::nullopt;
  }
  return fmt::format(
      "the default configuration fails ({}), so outputs are compared with those of {}",
      m_first_failure, to_text(m_node.parameters(), m_order->configuration));
}

void Baseline::reject(Status status, const std::string& reason) {
  if (m_accepted) {
    throw DeviceUnusable(DeviceLost::Cause::system,
                         "the default configuration worked, and now fails: " + reason);
  }
  if (m_first_failure.empty()) {
    m_first_failure = fmt::format("{}: {}", to_text(status), reason);
  }
  // One that runs and goes wrong shows a faulty kernel, so no other's output is to be trusted.
  if (status != Status::invalid && status != Status::compile_failed) {
    m_next = m_node.baselines().size();
  }
  order_next();
}

void Baseline::order_next() {
  const std::vector<Values>& all = m_node.baselines();
  m_order = m_next < all.size() ? m_pool.order(all[m_next++], true) : nullptr;
}

}  // namespace portune::worker
