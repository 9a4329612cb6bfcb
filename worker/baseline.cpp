#include "worker/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace portune::worker {

Baseline::Baseline(const Node& node, CompilePool& pool)
    : m_configurations(node.baselines()), m_pool(pool) {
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
  std::vector<std::string> values;
  std::ranges::transform(m_order->configuration, std::back_inserter(values),
                         [](const Value& value) { return to_text(value); });
  return fmt::format("the default configuration fails ({}), so outputs are compared with ({})'s",
                     m_first_failure, fmt::join(values, ", "));
}

void Baseline::reject(Status status, const std::string& reason) {
  if (m_accepted) {
    throw DeviceUnusable(DeviceLost::Cause::system,
                         "the default configuration worked, and now fails: " + reason);
  }
  if (m_first_failure.empty()) {
    m_first_failure = fmt::format("{}: {}", to_text(status), reason);
  }
  order_next();
}

void Baseline::order_next() {
  m_order =
      m_next < m_configurations.size() ? m_pool.order(m_configurations[m_next++], true) : nullptr;
}

}  // namespace portune::worker
