#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/support/overloaded.hpp"
#include "worker/problems/survey.hpp"
#include "worker/rank/examiner.hpp"
#include "worker/rank/lane.hpp"
#include "worker/split/host.hpp"
#include "worker/worker.hpp"

namespace portune::worker {
namespace {

/// Locks cannot be polled, so this is how often to look whether one has come free.
constexpr Seconds lock_interval = Milliseconds(3);
/// How closely time limits are kept.
constexpr Seconds watch_interval = Milliseconds(50);

DeviceLost loss_from(Slot slot, const std::exception& error, const Node& node) {
  if (std::optional<std::string> shortage = shortage_of_room(node.scratch())) {
    return {slot, DeviceLost::Cause::system, std::move(*shortage)};
  }
  if (dynamic_cast<const InputError*>(&error) != nullptr) {
    return {slot, DeviceLost::Cause::bad_input, error.what()};
  }
  const auto* unusable = dynamic_cast<const DeviceUnusable*>(&error);
  return {slot, unusable != nullptr ? unusable->cause() : DeviceLost::Cause::system, error.what()};
}

class DeviceWorker final : public Worker {
 public:
  Inventory inventory() override { return take_inventory(); }
  void accept(const ToWorker& message) override;
  std::vector<ToRoot> advance() override;
  void wait(Seconds at_most) override;
  std::vector<Parcel> take_parcels() override {
    return m_split ? m_split->take_parcels() : std::vector<Parcel>();
  }
  void deliver(std::string&& parcel) override {
    if (m_split) {
      m_split->deliver(std::move(parcel));
    }
  }

 private:
  void drop_work();
  void refer(const Referral& referral);
  void brief(const Briefing& briefing);
  void place(const Placement& placement);
  void take(splitting::ToRank message);
  void report(const splitting::FromRank& news);
  void seat_background_work();
  /// Runs `work` on a device's lane, if it still has one, and gives the device up if that throws.
  template <class Work>
  void on_lane(Slot slot, Work work);

  std::vector<ToRoot> m_outbox;
  std::optional<Examiner> m_examiner;
  std::unique_ptr<Node> m_node;
  /// Why there is no node.
  std::string m_trouble;
  /// Only while the problem is one of many sizes.
  std::optional<std::map<Slot, Veterans>> m_veterans;
  std::map<Slot, std::unique_ptr<Lane>> m_lanes;
  std::optional<splitting::Host> m_split;
  std::optional<Claim> m_starved;
  bool m_kept_waiting = false;
};

template <class Work>
void DeviceWorker::on_lane(Slot slot, Work work) {
  const auto lane = m_lanes.find(slot);
  if (lane == m_lanes.end()) {
    return;
  }
  try {
    work(*lane->second);
  } catch (const std::exception& error) {
    m_outbox.emplace_back(loss_from(slot, error, *m_node));
    m_lanes.erase(lane);
  }
}

void DeviceWorker::accept(const ToWorker& message) {
  std::visit(Overloaded{
                 [](const Heartbeat&) {},
                 [](const Release&) {},
                 [this](const SplitMessage& wrapped) {
                   take(wire::decode<splitting::ToRank>(wrapped.bytes));
                 },
                 [this](const HipInquiry&) { m_outbox.emplace_back(list_hip_cards()); },
                 [this](const Briefing& briefing) { brief(briefing); },
                 [this](const Placement& placement) { place(placement); },
                 [this](const Referral& referral) { refer(referral); },
                 [this](const Recess&) {
                   for (const auto& [slot, lane] : m_lanes) {
                     lane->stand_down();
                   }
                   drop_work();
                   m_outbox.emplace_back(Rested{});
                 },
                 [this](const Dismissal&) {
                   drop_work();
                   m_veterans.reset();
                   m_node.reset();
                   m_outbox.emplace_back(Farewell{});
                 },
                 [this](const auto& for_lane) {
                   on_lane(for_lane.slot, [&](Lane& lane) { lane.accept(for_lane); });
                 },
             },
             message);
}

std::vector<ToRoot> DeviceWorker::advance() {
  if (m_examiner) {
    std::ranges::move(m_examiner->advance(), std::back_inserter(m_outbox));
  }
  if (m_split) {
    std::ranges::for_each(m_split->advance(), [this](const auto& news) { report(news); });
  }
  for (auto next = m_lanes.begin(); next != m_lanes.end();) {
    on_lane((next++)->first, [](Lane& lane) { lane.advance(); });
  }
  seat_background_work();
  return std::exchange(m_outbox, {});
}

void DeviceWorker::wait(Seconds at_most) {
  if (m_split) {
    m_split->wait(std::min(at_most, watch_interval));
    return;
  }
  std::vector<pollfd> interests = m_examiner ? m_examiner->interests() : std::vector<pollfd>();
  bool hurried = m_kept_waiting;
  for (const auto& [slot, lane] : m_lanes) {
    hurried = hurried || lane->is_waiting_for_turn();
    lane->for_each_child([&](const Child& child) { interests.push_back(child.interest()); });
  }
  wait_for(interests, std::min(at_most, hurried ? lock_interval : watch_interval));
}

void DeviceWorker::drop_work() {
  m_examiner.reset();
  m_split.reset();
  m_lanes.clear();
  m_starved.reset();
}

void DeviceWorker::refer(const Referral& referral) {
  try {
    if (!m_examiner) {
      m_examiner.emplace(referral.job);
    }
    m_examiner->admit(referral);
  } catch (const std::exception& error) {
    m_outbox.emplace_back(Examined{referral.slot, {.trouble = error.what()}});
  }
}

void DeviceWorker::brief(const Briefing& briefing) {
  m_split.reset();
  m_lanes.clear();
  if (!is_one_of_many(briefing.bundle)) {
    m_veterans.reset();
  } else if (!m_veterans) {
    m_veterans.emplace();
  }
  try {
    // The last node holds the scratch folder until this one does.
    m_node = std::make_unique<Node>(briefing);
  } catch (const std::exception& error) {
    m_node.reset();
    m_trouble = error.what();
  }
}

void DeviceWorker::place(const Placement& placement) {
  std::erase_if(m_lanes, [&](const auto& lane) {
    return std::ranges::count(placement.devices, lane.first, &PlacedDevice::slot) == 0;
  });
  m_starved.reset();
  if (m_node) {
    m_node->rearrange(placement);
  }
  for (const PlacedDevice& device : placement.devices) {
    if (!m_node) {
      m_outbox.emplace_back(DeviceLost{device.slot, DeviceLost::Cause::system, m_trouble});
    } else if (!m_lanes.contains(device.slot)) {
      m_lanes[device.slot] = std::make_unique<Lane>(
          *m_node, device, m_outbox, m_veterans ? &(*m_veterans)[device.slot] : nullptr);
    }
  }
}

void DeviceWorker::take(splitting::ToRank message) {
  if (const auto* muster = std::get_if<splitting::Muster>(&message)) {
    try {
      if (!m_node) {
        throw SystemError(m_trouble);
      }
      m_split.emplace(*m_node, *muster);
    } catch (const std::exception& error) {
      report(splitting::Mishap{muster->berths.at(0).part, error.what()});
    }
  } else if (m_split) {
    m_split->pass_on(std::get<splitting::Letter>(std::move(message)));
  }
}

void DeviceWorker::report(const splitting::FromRank& news) {
  m_outbox.emplace_back(SplitMessage{wire::encode(news)});
  if (std::holds_alternative<splitting::Mishap>(news)) {
    m_split.reset();
  }
}

void DeviceWorker::seat_background_work() {
  m_kept_waiting = false;
  bool working = false;
  bool starved = false;
  if (!m_lanes.empty()) {
    const devices::Cores free = m_node->turns().unreserved(m_node->cores());
    for (auto next = m_lanes.begin(); next != m_lanes.end();) {
      on_lane((next++)->first, [&](Lane& lane) {
        const bool seated = lane.seat(free);
        m_kept_waiting = m_kept_waiting || !seated;
        working = working || lane.is_card_at_work();
        starved = starved || (!seated && lane.is_card_at_work());
      });
    }
  }
  if (!working) {
    m_starved.reset();
  } else if (starved && !m_starved) {
    m_starved = m_node->turns().raise(Turns::Flag::starved);
  }
}

}  // namespace

std::unique_ptr<Worker> make_device_worker() { return std::make_unique<DeviceWorker>(); }

}  // namespace portune::worker
