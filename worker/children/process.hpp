#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/support/descriptor.hpp"

namespace portune::worker {

/// As in "SIGSEGV".
[[nodiscard]] std::string signal_name(int number);
/// Whether a user or the system sends it, as opposed to a process's own code.
[[nodiscard]] bool is_sent_from_outside(int signal);

/// A running portune-executor and whatever it starts. Destroying this kills them.
class Process {
 public:
  /// The child finds `socket` at worker::child_socket, and inherits no other descriptor. `wrapper`
  /// is a program's path and arguments, to which the executor's command line is appended.
  Process(const Descriptor& socket, const std::filesystem::path& scratch,
          const std::vector<std::string>& wrapper = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return m_pid; }
  void signal(int number) const;

  struct Ending {
    /// Whether a user or the system ended it, as opposed to its own code.
    bool from_outside = false;
    /// As in "SIGSEGV", with the last line that it wrote to standard error.
    std::string description;
  };
  /// For a process that has closed its socket.
  [[nodiscard]] Ending ending();

 private:
  /// The wait status, unless the process is stuck in a driver and will not even die.
  std::optional<int> reap();

  Descriptor m_errors;
  pid_t m_pid = 0;
};

}  // namespace portune::worker
