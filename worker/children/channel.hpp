#pragma once

#include <poll.h>

#include <optional>
#include <span>
#include <string>

#include "core/support/descriptor.hpp"
#include "core/support/time.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

/// Messages over a stream socket. Only `wait` blocks, since the other end may be stopped or hung.
class Channel {
 public:
  explicit Channel(Descriptor socket);

  /// Writes what the socket will take, and keeps the rest for later calls of `flush`.
  void send(const Request& request);
  void send(const Reply& reply);
  /// True once everything is written, or never can be.
  bool flush();

  /// The next whole message, if one has arrived. Throws wire::Malformed for a garbled one.
  [[nodiscard]] std::optional<Request> receive_request();
  [[nodiscard]] std::optional<Reply> receive_reply();

  /// Whether the other end has closed. Its last messages can still be received.
  [[nodiscard]] bool is_closed() const { return m_closed; }
  /// What to poll for before calling again.
  [[nodiscard]] pollfd interest() const;
  void wait(Seconds at_most) const;

 private:
  void send_frame(const std::string& payload);
  [[nodiscard]] std::optional<std::string> receive_frame();

  Descriptor m_socket;
  std::string m_outgoing;
  std::size_t m_written = 0;
  std::string m_incoming;
  bool m_closed = false;
};

/// Sleeps until one of them is ready, a signal arrives, or the time is up.
void wait_for(std::span<pollfd> interests, Seconds at_most);

}  // namespace portune::worker
