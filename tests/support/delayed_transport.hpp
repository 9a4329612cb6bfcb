// A slow network, for tests and benchmarks.
#pragma once

#include <algorithm>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/support/time.hpp"
#include "core/support/wire.hpp"
#include "orchestrator/cluster/transport.hpp"

namespace portune::testing {

/// Gives a rank one link, which all that it receives must cross before `receive` returns it.
///
/// The delay runs from when a message was sent, as on a wire, whenever the rank happens to look. So
/// every rank must have this decorator, and all must be on one host, whose clock they share.
class DelayedTransport final : public orchestrator::Transport {
 public:
  DelayedTransport(Transport& inner, Seconds latency,
                   double bytes_per_second = std::numeric_limits<double>::infinity())
      : m_inner(inner), m_latency(latency), m_bytes_per_second(bytes_per_second) {}

  [[nodiscard]] orchestrator::Rank rank() const override { return m_inner.rank(); }
  [[nodiscard]] orchestrator::Rank size() const override { return m_inner.size(); }

  void send(orchestrator::Rank destination, std::shared_ptr<const std::string> bytes) override {
    // The sender watches its own pointer to learn when the message has left.
    auto stamped = std::make_shared<std::pair<std::string, decltype(bytes)>>(*bytes, bytes);
    wire::Writer(stamped->first).put(now());
    m_inner.send(destination, {stamped, &stamped->first});
  }

  std::optional<Envelope> receive() override {
    while (std::optional<Envelope> envelope = m_inner.receive()) {
      const std::size_t length = envelope->bytes.size() - sizeof(Seconds);
      const auto sent = wire::decode<Seconds>(std::string_view(envelope->bytes).substr(length));
      envelope->bytes.resize(length);
      m_busy_until = std::max(m_busy_until, sent + m_latency) +
                     Seconds(static_cast<double>(length) / m_bytes_per_second);
      m_on_the_way.emplace_back(m_busy_until, std::move(*envelope));
    }
    if (m_on_the_way.empty() || m_on_the_way.front().first > now()) {
      return std::nullopt;
    }
    Envelope arrived = std::move(m_on_the_way.front().second);
    m_on_the_way.pop_front();
    return arrived;
  }

  void expect_all_to_close() override { m_inner.expect_all_to_close(); }
  void expect_stragglers() override { m_inner.expect_stragglers(); }
  void close(int exit_status) override { m_inner.close(exit_status); }

 private:
  static Seconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

  Transport& m_inner;
  Seconds m_latency;
  double m_bytes_per_second;
  Seconds m_busy_until{};
  /// With when each is due.
  std::deque<std::pair<Seconds, Envelope>> m_on_the_way;
};

}  // namespace portune::testing
