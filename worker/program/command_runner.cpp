#include "worker/program/command_runner.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <vector>

#include "core/error.hpp"
#include "worker/children/channel.hpp"
#include "worker/children/descendants.hpp"
#include "worker/children/process.hpp"

namespace portune::worker {
namespace {

constexpr std::size_t most_printed_mebibytes = 64;

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw_errno("cannot create a pipe");
    }
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
    fcntl(reading.number(), F_SETFL, O_NONBLOCK);
  }

  /// Appends what has arrived. False, with the rest unread, once `text` is past the limit.
  bool drain_into(std::string& text) const {
    std::array<char, std::size_t{1} << 16U> chunk;  // NOLINT(*-member-init): read fills it
    while (text.size() <= most_printed_mebibytes << 20U) {
      const ssize_t count = read(reading.number(), chunk.data(), chunk.size());
      if (count <= 0) {
        return true;
      }
      text.append(chunk.data(), static_cast<std::size_t>(count));
    }
    return false;
  }

  Descriptor reading;
  /// Kept open, so that the pipe never wakes us just because a command has closed it.
  Descriptor writing;
};

/// MPI's own variables never reach the executor. By these, a program's MPI would still take itself
/// for a rank of our job, and its `mpirun` would spread over our nodes.
bool is_launcher_variable(std::string_view name) {
  constexpr std::array prefixes = {"SLURM_", "HYDRA_", "PALS_", "FLUX_", "PBS_", "LSB_"};
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

std::vector<std::string> environment_with(const program::Variables& own) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::string name(text.substr(0, text.find('=')));
        !own.contains(name) && !is_launcher_variable(name)) {
      entries.emplace_back(text);
    }
  }
  for (const auto& [name, value] : own) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// One command, from its start until all that it started has gone.
class RunningCommand {
 public:
  RunningCommand(const program::Command& command, const std::filesystem::path& folder) {
    const std::string& name = command.words.front();
    const std::string file =
        program::names_tool(name) ? program::find_tool(name).value_or("").string() : name;
    std::vector<std::string> words = command.words;
    std::vector<std::string> variables = environment_with(command.environment);
    const std::vector<char*> arguments = pointers_to(words);
    const std::vector<char*> environment = pointers_to(variables);
    m_watch.lap();
    // posix_spawn cannot have a child die with its parent.
    m_pid = fork();
    if (m_pid < 0) {
      throw_errno("cannot start a process");
    }
    if (m_pid == 0) {
      become(file.c_str(), arguments.data(), environment.data(), folder.c_str());
    }
  }
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;

  ~RunningCommand() {
    // One that is stuck in a driver may not even die.
    constexpr Seconds patience{5};
    for (const Stopwatch watch; watch.elapsed() < patience;) {
      const pid_t reaped = waitpid(-1, nullptr, WNOHANG);
      if (reaped < 0) {
        return;
      }
      if (reaped == 0) {
        for_each_descendant(getpid(), [](pid_t process) { kill(process, SIGKILL); });
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    }
  }

  [[nodiscard]] std::array<int, 2> streams() const {
    return {m_out.reading.number(), m_err.reading.number()};
  }

  /// Brings `result` up to date, and returns whether it is final.
  bool advance(CommandResult& result) const {
    using End = CommandResult::End;
    int status = 0;
    pid_t reaped = 0;
    // Orphans end as our children too.
    while ((reaped = waitpid(-1, &status, WNOHANG)) > 0 && reaped != m_pid) {
    }
    result.wall = m_watch.elapsed();
    if (!m_out.drain_into(result.out) || !m_err.drain_into(result.err)) {
      result.end = End::flooded;
    } else if (reaped != m_pid) {
      return false;
    } else if (read(m_refusal.reading.number(), &result.code, sizeof result.code) > 0) {
      result.end = End::not_started;
    } else {
      result.end = WIFSIGNALED(status) ? End::signalled : End::exited;
      result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    return true;
  }

 private:
  /// In the child, where nothing may allocate. Its standard input is /dev/null, as ours is.
  [[noreturn]] void become(const char* file, char* const* arguments, char* const* environment,
                           const char* folder) const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < NSIG; ++number) {
      std::signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    dup2(m_out.writing.number(), STDOUT_FILENO);
    dup2(m_err.writing.number(), STDERR_FILENO);
    // Unlike execvp, this hands no file to a shell.
    if (chdir(folder) == 0) {
      execve(file, arguments, environment);
    }
    const int error = errno;
    std::ignore = write(m_refusal.writing.number(), &error, sizeof error);
    _exit(EXIT_FAILURE);
  }

  Pipe m_out;
  Pipe m_err;
  /// Carries the error number if it cannot be started.
  Pipe m_refusal;
  Stopwatch m_watch;
  pid_t m_pid = 0;
};

}  // namespace

std::string describe_end(const program::Command& command, const CommandResult& result) {
  const std::string& name = command.words.front();
  switch (result.end) {
    case CommandResult::End::exited:
      return fmt::format("'{}' ended with exit status {}", name, result.code);
    case CommandResult::End::signalled:
      return fmt::format("'{}' ended with {}", name, signal_name(result.code));
    case CommandResult::End::not_started:
      return fmt::format("'{}' cannot be started: {}{}", name,
                         std::generic_category().message(result.code),
                         result.code == ENOEXEC ? "; a script needs a '#!' line" : "");
    case CommandResult::End::timed_out:
      return fmt::format("'{}' took longer than {}", name, to_text(result.wall));
    case CommandResult::End::flooded:
      break;
  }
  return fmt::format("'{}' printed more than {} MiB", name, most_printed_mebibytes);
}

CommandRunner::CommandRunner(int lifeline) : m_lifeline(lifeline) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // This process must outlive its rank, and wake if it was paused, to clear up. For the same
  // reason it leaves the signals that stop a job to the rank.
  prctl(PR_SET_PDEATHSIG, SIGCONT);
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    std::signal(number, SIG_IGN);
  }
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGCHLD);
  sigprocmask(SIG_BLOCK, &endings, nullptr);
  m_endings = Descriptor(signalfd(-1, &endings, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!m_endings.is_open()) {
    throw_errno("cannot watch child processes");
  }
}

CommandResult CommandRunner::run(const program::Command& command,
                                 const std::filesystem::path& folder,
                                 std::optional<Seconds> limit) const {
  // Often enough that the clock takes no wait for a suspension.
  constexpr Seconds longest_wait{0.5};
  const RunningCommand running(command, folder);
  const auto [out, err] = running.streams();
  CommandResult result;
  for (AwakeClock clock; !running.advance(result);) {
    const Seconds left = limit ? *limit - clock.now() : longest_wait;
    if (left <= Seconds(0)) {
      result.end = CommandResult::End::timed_out;
      result.wall = *limit;
      break;
    }
    std::array interests = {pollfd{m_lifeline, POLLRDHUP}, pollfd{m_endings.number(), POLLIN},
                            pollfd{out, POLLIN}, pollfd{err, POLLIN}};
    wait_for(interests, std::min(left, longest_wait));
    if (interests.front().revents != 0) {
      throw SystemError("the rank has died");
    }
    signalfd_siginfo ending{};
    std::ignore = read(m_endings.number(), &ending, sizeof ending);
  }
  return result;
}

}  // namespace portune::worker
