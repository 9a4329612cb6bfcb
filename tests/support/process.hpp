// Runs real programs from tests.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace portune::testing {

struct Finished {
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// A program running in the background. It is killed if it is not waited for.
class Process {
 public:
  /// To set variables, begin with "env".
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return m_pid; }
  /// What it has written to standard error so far.
  [[nodiscard]] std::string err() const;
  Finished wait();

 private:
  TemporaryFolder m_streams;
  pid_t m_pid = 0;
};

Finished run(std::vector<std::string> command);
/// Runs the `portune` of this build.
Finished run_portune(std::vector<std::string> arguments);

}  // namespace portune::testing
