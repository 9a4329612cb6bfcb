#include "worker/children/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <utility>

#include "core/support/wire.hpp"

namespace portune::worker {

Channel::Channel(Descriptor socket) : m_socket(std::move(socket)) {}

void Channel::send(const Request& request) { send_frame(wire::encode(request)); }

void Channel::send(const Reply& reply) { send_frame(wire::encode(reply)); }

std::optional<Request> Channel::receive_request() {
  const std::optional<std::string> frame = receive_frame();
  return frame ? std::optional(wire::decode<Request>(*frame)) : std::nullopt;
}

std::optional<Reply> Channel::receive_reply() {
  const std::optional<std::string> frame = receive_frame();
  return frame ? std::optional(wire::decode<Reply>(*frame)) : std::nullopt;
}

bool Channel::flush() {
  while (m_written < m_outgoing.size()) {
    const ssize_t count = ::send(m_socket.number(), &m_outgoing[m_written],
                                 m_outgoing.size() - m_written, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0) {
      if (errno == EAGAIN) {
        return false;
      }
      break;
    }
    m_written += static_cast<std::size_t>(count);
  }
  m_outgoing.clear();
  m_written = 0;
  return true;
}

pollfd Channel::interest() const {
  return {.fd = m_socket.number(),
          .events = static_cast<short>(m_outgoing.empty() ? POLLIN : POLLIN | POLLOUT)};
}

void Channel::wait(Seconds at_most) const {
  pollfd wanted = interest();
  wait_for({&wanted, 1}, at_most);
}

void Channel::send_frame(const std::string& payload) {
  wire::Writer(m_outgoing).put(payload);
  flush();
}

std::optional<std::string> Channel::receive_frame() {
  std::array<char, std::size_t{1} << 16U> chunk;  // NOLINT(*-member-init): recv fills it
  while (!m_closed) {
    const ssize_t count = recv(m_socket.number(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN) {
      break;
    }
    m_closed = count <= 0;
    m_incoming.append(chunk.data(), m_closed ? 0 : static_cast<std::size_t>(count));
  }

  constexpr std::size_t header = sizeof(std::uint64_t);
  if (m_incoming.size() < header) {
    return std::nullopt;
  }
  const auto length = wire::Reader(m_incoming).take<std::uint64_t>();
  if (m_incoming.size() - header < length) {
    return std::nullopt;
  }
  std::string payload = m_incoming.substr(header, length);
  m_incoming.erase(0, header + length);
  return payload;
}

void wait_for(std::span<pollfd> interests, Seconds at_most) {
  const auto whole = std::chrono::floor<std::chrono::seconds>(at_most);
  const timespec limit{whole.count(),
                       std::chrono::ceil<std::chrono::nanoseconds>(at_most - whole).count()};
  ppoll(interests.data(), interests.size(), &limit, nullptr);
}

}  // namespace portune::worker
