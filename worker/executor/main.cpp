// portune-executor SCRATCH: the process in which vendors' compilers and users' kernels run.

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "devices/backends.hpp"
#include "worker/executor/service.hpp"
#include "worker/host/scratch.hpp"

namespace {

/// Whatever happens here, this process is the one to go, and it leaves nothing behind.
void become_expendable() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
}

/// Compilers allocate and free hundreds of megabytes for each build. Handing that back to the
/// system each time costs a page fault for every page of the next build.
void keep_freed_memory() {
  constexpr int mebibyte = 1 << 20;
  mallopt(M_TRIM_THRESHOLD, 512 * mebibyte);
  mallopt(M_TOP_PAD, 16 * mebibyte);
  mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): its rank reports a child that aborts
int main(int argc, char** argv) {
  using namespace portune;
  // Programs that a compiler starts must not keep the socket open after this process has died.
  if (argc != 2 || fcntl(worker::child_socket, F_SETFD, FD_CLOEXEC) != 0) {
    fmt::print(stderr, "This program is started by portune.\n");
    return 2;
  }
  become_expendable();
  keep_freed_memory();
  devices::configure_runtimes(argv[1]);
  const pid_t rank = getppid();
  worker::Service service{Descriptor(worker::child_socket)};
  service.run();
  // Only one that runs programs survives its rank, whose locks last until it has quite gone.
  while (getppid() == rank) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  worker::clear_away(argv[1]);
  // A driver whose context is poisoned may hang in its destructors.
  std::_Exit(EXIT_SUCCESS);
}
