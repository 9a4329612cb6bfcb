#include "devices/threads.hpp"

#include <gmock/gmock.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <latch>
#include <thread>

#include "devices/topology.hpp"

namespace portune::devices {
namespace {

/// Has two threads pinned. Exits with 0 if their masks are equal, and else with the sum of their
/// sizes.
[[noreturn]] void exit_with_cores_in_masks(const Cores& cores) {
  std::latch pinned(1);
  std::array<cpu_set_t, 2> masks{};
  const auto look = [&](std::size_t thread) {
    pinned.wait();
    sched_getaffinity(0, sizeof(cpu_set_t), &masks.at(thread));
  };
  std::thread first(look, 0);
  std::thread second(look, 1);
  pin_runtime_threads(getpid(), cores);
  pinned.count_down();
  first.join();
  second.join();
  std::_Exit(CPU_EQUAL(&masks.front(), &masks.back())
                 ? 0
                 : CPU_COUNT(&masks.front()) + CPU_COUNT(&masks.back()));
}

// A death test's process has no other threads.
TEST(RuntimeThreadsDeathTest, GetACoreEachIfThereAreJustAsMany) {
  const Cores cores = Topology().cores_of(getpid());
  if (cores.size() < 2) {
    GTEST_SKIP() << "needs two cores";
  }
  EXPECT_EXIT(exit_with_cores_in_masks({cores[0], cores[1]}), ::testing::ExitedWithCode(2), "");
  EXPECT_EXIT(exit_with_cores_in_masks({cores[0]}), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace portune::devices
