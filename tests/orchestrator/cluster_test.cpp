#include "orchestrator/cluster/cluster.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Answers each lease with a notice that names its slot.
class Echo final : public worker::Worker {
 public:
  worker::Inventory inventory() override { return {}; }

  void accept(const worker::ToWorker& message) override {
    if (const auto* lease = std::get_if<worker::Lease>(&message)) {
      m_outbox.emplace_back(worker::Notice{lease->slot});
    } else if (std::holds_alternative<worker::Recess>(message)) {
      m_outbox.emplace_back(worker::Rested{});
    } else if (std::holds_alternative<worker::Dismissal>(message)) {
      m_outbox.emplace_back(worker::Farewell{});
    } else if (std::holds_alternative<worker::HipInquiry>(message)) {
      m_outbox.emplace_back(worker::HipCards{});
    }
  }

  std::vector<worker::ToRoot> advance() override { return std::exchange(m_outbox, {}); }
  void wait(Seconds /*at_most*/) override {}

 private:
  std::vector<worker::ToRoot> m_outbox;
};

TEST(Cluster, OnlyAnswersFromAfterTheLastRecessAreHeard) {
  const std::unique_ptr<Transport> transport = connect();
  Echo echo;
  Cluster cluster(*transport, echo, default_lease);
  for (const worker::Slot slot : {0U, 1U}) {
    cluster.post(root_rank, worker::Lease{slot});
    cluster.recess();
  }
  cluster.post(root_rank, worker::Lease{2});

  const std::vector<Cluster::Event> events = cluster.exchange();
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(std::get<worker::Notice>(std::get<worker::ToRoot>(events[0].what)).slot, 2);
}

/// Rank 1 gives its inventory at once, and is then silent until it has found one HIP card.
class SlowHipRank final : public Transport {
 public:
  explicit SlowHipRank(Seconds silence) : m_silence(silence) {}

  [[nodiscard]] Rank rank() const override { return root_rank; }
  [[nodiscard]] Rank size() const override { return 2; }
  void send(Rank /*destination*/, std::shared_ptr<const std::string> /*bytes*/) override {}
  std::optional<Envelope> receive() override {
    if (!std::exchange(m_gave_inventory, true)) {
      return from_it(worker::Inventory{});
    }
    if (m_watch.elapsed() > m_silence && !std::exchange(m_gave_cards, true)) {
      return from_it(worker::HipCards{.devices = {DeviceInfo{}}});
    }
    return std::nullopt;
  }
  void expect_all_to_close() override {}
  void expect_stragglers() override {}
  void close(int /*exit_status*/) override {}

 private:
  static Envelope from_it(const worker::ToRoot& message) {
    return {1, wire::encode(std::vector<worker::ToRoot>{message})};
  }

  Seconds m_silence;
  Stopwatch m_watch;
  bool m_gave_inventory = false;
  bool m_gave_cards = false;
};

std::optional<worker::Inventory> inventory_after_hip_takes(double leases) {
  constexpr Seconds lease{0.05};
  SlowHipRank transport(leases * lease);
  Echo echo;
  Cluster cluster(transport, echo, lease);
  Inventories inventories = cluster.take_inventories();
  cluster.add_hip_cards(inventories);
  return inventories[1];
}

TEST(Cluster, ARankMayBeSilentForLongerThanALeaseWhileHipStarts) {
  const std::optional<worker::Inventory> inventory = inventory_after_hip_takes(3);
  ASSERT_TRUE(inventory);
  EXPECT_EQ(inventory->program_devices.size(), 1);
}

TEST(Cluster, ARankWhoseHipNeverStartsIsLeftOut) {
  EXPECT_FALSE(inventory_after_hip_takes(std::numeric_limits<double>::infinity()));
}

TEST(Roster, AGraceLastsAsLongAsTheWaitForAFirstWordUnlessItIsEnded) {
  Roster roster(3, Seconds(10));
  roster.hear(1, Seconds(1));
  EXPECT_THAT(roster.expire(Seconds(39)), ::testing::ElementsAre(1));
  EXPECT_THAT(roster.expire(Seconds(41)), ::testing::ElementsAre(2));

  roster.hear(1, Seconds(100));
  roster.begin_grace(Seconds(100));
  EXPECT_THAT(roster.expire(Seconds(139)), ::testing::IsEmpty());
  EXPECT_THAT(roster.expire(Seconds(141)), ::testing::ElementsAre(1));

  roster.hear(1, Seconds(200));
  roster.begin_grace(Seconds(200));
  roster.end_grace();
  EXPECT_THAT(roster.expire(Seconds(211)), ::testing::ElementsAre(1));
}

}  // namespace
}  // namespace portune::orchestrator
