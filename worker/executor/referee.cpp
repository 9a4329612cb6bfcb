#include "worker/executor/referee.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>
#include <string_view>

#include "core/error.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/wire.hpp"

namespace portune::worker {
namespace {

Descriptor connect_to_referee(const std::string& path) {
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(connection.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    throw_errno("cannot reach the referee at " + path);
  }
  return connection;
}

/// The line that it answers.
std::string ask_referee(const std::string& path, std::string_view outputs) try {
  const Descriptor connection = connect_to_referee(path);
  while (!outputs.empty()) {
    const ssize_t sent = send(connection.number(), outputs.data(), outputs.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      throw_errno("cannot send the outputs to the referee");
    }
    outputs.remove_prefix(sent < 0 ? 0 : static_cast<std::size_t>(sent));
  }
  shutdown(connection.number(), SHUT_WR);

  std::string answer;
  std::array<char, 256> chunk{};
  while (answer.find('\n') == std::string::npos) {
    const ssize_t count = recv(connection.number(), chunk.data(), chunk.size(), 0);
    if (count > 0) {
      answer.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      throw SystemError("the referee at " + path + " gave no answer");
    }
  }
  return answer.substr(0, answer.find('\n'));
} catch (const SystemError& error) {
  throw RefereeAbsent(error.what());
}

}  // namespace

std::optional<std::string> Referee::find_objection(const Values& configuration) {
  if (m_site.settings.referee.empty()) {
    return std::nullopt;
  }
  std::string run = wire::encode(configuration);
  const std::size_t outputs_start = run.size();
  for (BufferId id = 0; id < m_site.declaration.buffers.size(); ++id) {
    if (m_site.declaration.buffers[id].access != Access::read_only) {
      const Bytes bytes = m_buffers.read_all(id);
      run.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
  }
  const std::size_t hash = std::hash<std::string>()(run);
  if (m_passed.contains(hash)) {
    return std::nullopt;
  }
  m_site.pulse(Activity::host);
  std::string answer =
      ask_referee(m_site.settings.referee, std::string_view(run).substr(outputs_start));
  if (answer != "ok") {
    return answer;
  }
  m_passed.insert(hash);
  return std::nullopt;
}

}  // namespace portune::worker
