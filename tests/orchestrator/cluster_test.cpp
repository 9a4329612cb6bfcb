#include "orchestrator/cluster/cluster.hpp"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace portune::orchestrator
