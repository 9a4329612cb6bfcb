#include "worker/children/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>
#include <thread>
#include <vector>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "core/support/time.hpp"
#include "worker/children/descendants.hpp"
#include "worker/host/installation.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {
namespace {

/// Without MPI's variables, a library that a workload links cannot take the child for the rank.
std::vector<char*> environment_without_mpi() {
  constexpr std::array<std::string_view, 4> prefixes = {"OMPI_", "PMIX_", "PMI_", "PRTE_"};
  // Users set these, for the `mpirun` and the `mpicc` that a program's commands start.
  constexpr std::array<std::string_view, 4> kept = {"OMPI_ALLOW_RUN_AS_ROOT",
                                                    "OMPI_CC=", "OMPI_CXX=", "OMPI_FC="};
  std::vector<char*> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto begins = [&](std::string_view prefix) { return text.starts_with(prefix); };
    if (std::ranges::none_of(prefixes, begins) || std::ranges::any_of(kept, begins)) {
      entries.push_back(*entry);
    }
  }
  entries.push_back(nullptr);
  return entries;
}

/// posix_spawn runs no fork handlers and copies no pages, both of which upset MPI's transports.
pid_t spawn(const Descriptor& socket, const Descriptor& errors, const std::string& scratch,
            std::vector<std::string> words) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket.number(), child_socket);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, child_socket + 1);

  // Its own process group keeps Ctrl-C from it, and lets a signal reach a compiler's linker too.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  words.insert(words.end(), {executor_program(), scratch});
  const std::string& program = words.front();
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &actions, &attributes, arguments.data(),
                                environment_without_mpi().data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw_errno("cannot start " + program);
  }
  return pid;
}

Descriptor nameless_file(const std::filesystem::path& folder) {
  std::string path = folder / "stderr-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file.is_open()) {
    throw_errno("cannot write in " + folder.string());
  }
  unlink(path.c_str());
  return file;
}

std::string last_line(const Descriptor& file) {
  std::array<char, 300> tail{};
  const off_t size = lseek(file.number(), 0, SEEK_END);
  const ssize_t count =
      pread(file.number(), tail.data(), tail.size(), std::max<off_t>(0, size - std::ssize(tail)));
  std::vector<std::string_view> lines =
      split({tail.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))}, '\n');
  std::erase(lines, "");
  return lines.empty() ? "" : fmt::format(": {}", lines.back());
}

}  // namespace

std::string signal_name(int number) {
  const char* name = sigabbrev_np(number);
  return "SIG" + (name != nullptr ? name : std::to_string(number));
}

bool is_sent_from_outside(int signal) {
  constexpr std::array signals = {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2};
  return std::ranges::count(signals, signal) > 0;
}

Process::Process(const Descriptor& socket, const std::filesystem::path& scratch,
                 const std::vector<std::string>& wrapper)
    : m_errors(nameless_file(scratch)), m_pid(spawn(socket, m_errors, scratch, wrapper)) {}

Process::~Process() {
  signal(SIGKILL);
  reap();
}

void Process::signal(int number) const {
  if (m_pid == 0) {
    return;
  }
  // A program's processes may have left the group, and can be found only while the executor lives.
  kill(-m_pid, number == SIGKILL ? SIGSTOP : number);
  for_each_descendant(m_pid, [number](pid_t process) { kill(process, number); });
  if (number == SIGKILL) {
    kill(-m_pid, number);
  }
}

Process::Ending Process::ending() {
  const std::optional<int> status = reap();
  if (!status) {
    return {.description = "it stopped answering"};
  }
  if (!WIFSIGNALED(*status)) {
    return {.description =
                fmt::format("exit status {}{}", WEXITSTATUS(*status), last_line(m_errors))};
  }
  const int number = WTERMSIG(*status);
  return {.from_outside = is_sent_from_outside(number),
          .description = signal_name(number) + (number == SIGABRT ? last_line(m_errors) : "")};
}

std::optional<int> Process::reap() {
  constexpr Seconds patience{5};
  for (const Stopwatch watch; m_pid != 0 && watch.elapsed() < patience;) {
    // Its group goes first, while the unreaped leader still reserves the number.
    siginfo_t ended{};
    waitid(P_PID, static_cast<id_t>(m_pid), &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0) {
      signal(SIGKILL);
      int status = 0;
      waitpid(std::exchange(m_pid, 0), &status, 0);
      return status;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return std::nullopt;
}

}  // namespace portune::worker
