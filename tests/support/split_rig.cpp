#include "tests/support/split_rig.hpp"

#include <deque>
#include <list>
#include <mutex>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "orchestrator/cluster/serve.hpp"
#include "tests/support/delayed_transport.hpp"
#include "worker/problems/survey.hpp"

namespace portune::testing {
namespace {

using orchestrator::Rank;

struct Mailroom {
  std::mutex mutex;
  std::vector<std::deque<orchestrator::Transport::Envelope>> boxes;
  std::set<Rank> cut_off;
};

class ThreadTransport final : public orchestrator::Transport {
 public:
  ThreadTransport(Mailroom& room, Rank rank) : m_room(room), m_rank(rank) {}

  [[nodiscard]] Rank rank() const override { return m_rank; }
  [[nodiscard]] Rank size() const override { return static_cast<Rank>(m_room.boxes.size()); }

  void send(Rank destination, std::shared_ptr<const std::string> bytes) override {
    const std::scoped_lock lock(m_room.mutex);
    if (!m_room.cut_off.contains(m_rank)) {
      m_room.boxes.at(destination).push_back({m_rank, *bytes});
    }
  }
  std::optional<Envelope> receive() override {
    const std::scoped_lock lock(m_room.mutex);
    std::deque<Envelope>& box = m_room.boxes[m_rank];
    if (box.empty()) {
      return std::nullopt;
    }
    Envelope envelope = std::move(box.front());
    box.pop_front();
    return envelope;
  }
  void expect_all_to_close() override {}
  void expect_stragglers() override {}
  void close(int /*exit_status*/) override {}

 private:
  Mailroom& m_room;
  Rank m_rank;
};

struct RankInThread {
  RankInThread(Mailroom& room, Rank rank, Seconds latency)
      : inner(room, rank), transport(inner, latency) {}

  ThreadTransport inner;
  DelayedTransport transport;
  std::unique_ptr<worker::Worker> worker = worker::make_device_worker();
  std::jthread thread;
};

}  // namespace

struct SplitRig::World {
  Mailroom room;
  std::list<RankInThread> ranks;
  std::optional<orchestrator::Cluster> cluster;
};

SplitRig::SplitRig(const Options& options) : m_world(std::make_unique<World>()) {
  static const worker::Inventory inventory = worker::take_inventory();
  m_device = inventory.devices.at(0);
  m_cores = inventory.granted;

  m_world->room.boxes.resize(options.ranks);
  for (Rank rank = 0; rank < options.ranks; ++rank) {
    RankInThread& own = m_world->ranks.emplace_back(m_world->room, rank, options.latency);
    if (rank == orchestrator::root_rank) {
      m_world->cluster.emplace(own.transport, *own.worker, options.lease);
    } else {
      own.thread = std::jthread([&own, lease = options.lease] {
        orchestrator::serve(own.transport, *own.worker, lease);
      });
    }
  }
}

SplitRig::~SplitRig() {
  // Where a rank is missing at the end, the others linger for seconds.
  std::unique_lock lock(m_world->room.mutex);
  const std::set<Rank> missing = std::exchange(m_world->room.cut_off, {});
  lock.unlock();
  for (const Rank rank : missing) {
    while (!m_world->cluster->is_present(rank)) {
      std::ignore = m_world->cluster->exchange();
    }
  }
}

orchestrator::SplitJob SplitRig::open(const ProblemBundle& bundle,
                                      const std::vector<Values>& configurations,
                                      const std::vector<Rank>& ranks,
                                      const worker::MeasuringSettings& settings) {
  orchestrator::DevicePlan plan;
  std::vector<orchestrator::JobPart> parts;
  for (worker::Slot slot = 0; slot < configurations.size(); ++slot) {
    plan.devices.push_back({.placed = {slot, m_device, m_cores},
                            .host = "host",
                            .rank = ranks.empty() ? slot % m_world->cluster->size() : ranks[slot]});
    plan.devices.back().placed.info.device_class.compute_units = 1;
    parts.push_back({slot, configurations[slot]});
  }
  plan.host_cores["host"] = m_cores;
  return {*m_world->cluster, plan, bundle, parts, settings};
}

void SplitRig::cut_off(Rank rank) {
  const std::scoped_lock lock(m_world->room.mutex);
  m_world->room.cut_off.insert(rank);
}

}  // namespace portune::testing
