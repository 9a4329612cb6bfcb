#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "core/error.hpp"

namespace portune::testing {

Process::Process(std::vector<std::string> command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& word : command) {
    argv.push_back(word.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, m_streams.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, m_streams.write("err", "").c_str(),
                                   O_WRONLY, 0);
  const int error = posix_spawnp(&m_pid, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw_errno("cannot start " + command[0]);
  }
}

Process::~Process() {
  if (m_pid != 0) {
    kill(m_pid, SIGKILL);
    waitpid(m_pid, nullptr, 0);
  }
}

std::string Process::err() const { return read_file(m_streams / "err"); }

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(m_pid, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(m_streams / "out"),
          .err = err()};
}

Finished run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

Finished run_portune(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), build_path("bin/portune"));
  return run(std::move(arguments));
}

}  // namespace portune::testing
