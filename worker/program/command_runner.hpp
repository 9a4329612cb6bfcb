// Runs a user's commands so that nothing of them outlives their turn.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/program/recipe.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/time.hpp"

namespace portune::worker {

struct CommandResult {
  enum class End : std::uint8_t { exited, signalled, not_started, timed_out, flooded };

  End end = End::exited;
  /// The exit status, the signal or the error number.
  int code = 0;
  std::string out;
  std::string err;
  Seconds wall{};

  [[nodiscard]] bool succeeded() const { return end == End::exited && code == 0; }
};

/// As in "'cc' ended with exit status 1".
[[nodiscard]] std::string describe_end(const program::Command& command,
                                       const CommandResult& result);

/// It takes charge of all of this process's children, so there can be only one, and it must be
/// made before any thread.
class CommandRunner {
 public:
  /// `lifeline` is a socket whose other end closes when the rank dies.
  explicit CommandRunner(int lifeline);

  /// The command adds its variables to ours, less those of whatever launched the ranks. When it
  /// ends, all that it started is killed. Throws SystemError, after that, if the rank has died.
  [[nodiscard]] CommandResult run(const program::Command& command,
                                  const std::filesystem::path& folder,
                                  std::optional<Seconds> limit) const;

 private:
  int m_lifeline;
  /// Readable once a child has ended.
  Descriptor m_endings;
};

}  // namespace portune::worker
