// Threads stand in for the processes, since ThreadSanitizer sees only within one.

#include "worker/split/switchboard.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "portune/random.hpp"

namespace portune::worker::splitting {
namespace {

/// A lost wake-up outlasts the test's time limit.
constexpr Seconds until_woken{3600};

TEST(Switchboard, ThreadsPassMoreThanARingHoldsAndWakeEachOther) {
  const Switchboard board({0, 0}, 0);
  std::vector<std::byte> sent(3'000'001);
  for (std::size_t i = 0; i < sent.size(); ++i) {
    sent[i] = static_cast<std::byte>(i % 251);
  }
  const auto piece = [](auto rest) {
    return rest.first(std::min<std::size_t>(rest.size(), 1 + random_bits(1, rest.size()) % 70'000));
  };

  // Before the writer starts, since opening a ring reads a byte of each page and discards it.
  Ring ring = board.ring(0, 1);
  const std::jthread writer([&] {
    for (std::span<const std::byte> rest = sent; !rest.empty();) {
      board.seat(0).sleep_unless([&] { return !ring.is_full(); }, until_woken);
      rest = rest.subspan(ring.put(piece(rest)));
      board.seat(1).wake();
    }
  });

  std::vector<std::byte> received(sent.size());
  for (std::span<std::byte> rest = received; !rest.empty();) {
    board.seat(1).sleep_unless([&] { return ring.size() > 0; }, until_woken);
    rest = rest.subspan(ring.take(piece(rest)));
    board.seat(0).wake();
  }
  EXPECT_TRUE(received == sent);
  EXPECT_EQ(board.ring(1, 0).size(), 0);
}

}  // namespace
}  // namespace portune::worker::splitting
