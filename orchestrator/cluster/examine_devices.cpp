#include "orchestrator/cluster/examine_devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "orchestrator/cluster/stop_signal.hpp"

namespace portune::orchestrator {
namespace {

using worker::Scrutiny;
using worker::Slot;

/// One examination of all devices.
class Round {
 public:
  Round(Cluster& cluster, DevicePlan& plan, Scrutiny scrutiny, Seconds timeout)
      : m_cluster(cluster), m_plan(plan), m_scrutiny(scrutiny), m_timeout(timeout) {
    for (PlannedDevice& device : m_plan.devices) {
      // Its offers stand until an answer comes.
      device.examination = {.offers = std::move(device.examination.offers)};
      m_classes[wire::encode(device.placed.info.device_class)].push_back(device.placed.slot);
    }
  }

  std::vector<std::string> run(std::optional<Seconds> allowance) && {
    for (const auto& [name, members] : m_classes) {
      refer(members);
    }
    for (const Stopwatch watch; !m_awaited.empty();) {
      if (allowance && watch.elapsed() > *allowance) {
        m_notes.emplace_back(
            "the time limit cuts the probe short; run `portune devices --probe` once to cache it");
        break;
      }
      if (stop_signal() != 0) {
        throw SystemError("stopped by a signal while the devices were being examined");
      }
      for (Cluster::Event& event : m_cluster.exchange()) {
        handle(event);
      }
    }
    // A rank that was only stuck must drop its children, and never be heard answering.
    m_cluster.recess();
    for (const auto& [name, members] : m_classes) {
      share_attributes(members);
    }
    drop_unseen_devices();
    return std::move(m_notes);
  }

 private:
  void handle(Cluster::Event& event) {
    if (std::holds_alternative<Cluster::Lost>(event.what)) {
      lose(event.rank);
    }
    auto* answer = std::get_if<worker::Examined>(std::get_if<worker::ToRoot>(&event.what));
    if (answer == nullptr || m_lost.contains(event.rank)) {
      return;
    }
    PlannedDevice& device = m_plan.devices.at(answer->slot);
    device.examination = std::move(answer->examination);
    const Scrutiny scrutiny = m_awaited.extract(answer->slot).mapped();
    m_answered[answer->slot] = scrutiny;
    if (const std::string& trouble = device.examination.trouble; !trouble.empty()) {
      m_notes.push_back(fmt::format("{} {} on {}: {}",
                                    scrutiny == Scrutiny::offers ? "examining" : "probing",
                                    device.placed.info.device_class.model, device.host, trouble));
    }
    refer(m_classes.at(wire::encode(device.placed.info.device_class)));
  }

  /// Sends whatever referrals a class needs now. Its members are probed one after another, until
  /// one of them gives attributes.
  void refer(const std::vector<Slot>& members) {
    bool is_covered =
        m_scrutiny == Scrutiny::offers || std::ranges::any_of(members, [&](Slot slot) {
          return has_attributes(slot) || is_probe(m_awaited, slot);
        });
    for (const Slot slot : members) {
      if (m_awaited.contains(slot) || m_plan.devices[slot].seen_by.empty()) {
        continue;
      }
      const bool has_failed = !m_plan.devices[slot].examination.trouble.empty();
      if (!is_covered && !has_failed && !is_probe(m_answered, slot)) {
        refer(m_plan.devices[slot], m_scrutiny);
        is_covered = true;
      } else if (!m_answered.contains(slot)) {
        refer(m_plan.devices[slot], Scrutiny::offers);
      }
    }
  }

  void refer(const PlannedDevice& device, Scrutiny scrutiny) {
    const worker::PlacedDevice& placed = device.placed;
    const devices::Cores& host_cores = m_plan.host_cores.at(device.host);
    m_awaited[placed.slot] = scrutiny;
    m_cluster.post(device.rank,
                   worker::Referral{.job = m_job,
                                    .slot = placed.slot,
                                    .cores = placed.info.is_cpu() ? placed.cores : host_cores,
                                    .request = {placed.info, scrutiny, placed.card, host_cores},
                                    .timeout = m_timeout});
  }

  void lose(Rank rank) {
    if (!m_lost.insert(rank).second) {
      return;
    }
    m_notes.push_back(fmt::format("rank {} does not answer, and is left out", rank));
    for (PlannedDevice& device : m_plan.devices) {
      std::erase(device.seen_by, rank);
      if (device.rank == rank) {
        m_awaited.erase(device.placed.slot);
        device.rank = device.seen_by.empty() ? rank : device.seen_by.front();
      }
    }
    for (const auto& [name, members] : m_classes) {
      refer(members);
    }
  }

  void share_attributes(const std::vector<Slot>& members) {
    const auto probed =
        std::ranges::find_if(members, [&](Slot slot) { return has_attributes(slot); });
    if (probed == members.end()) {
      return;
    }
    const worker::Examination& source = m_plan.devices[*probed].examination;
    for (const Slot slot : members) {
      m_plan.devices[slot].examination.attributes = source.attributes;
      m_plan.devices[slot].examination.cached = source.cached;
    }
  }

  void drop_unseen_devices() {
    const auto is_unseen = [](const PlannedDevice& device) { return device.seen_by.empty(); };
    if (std::erase_if(m_plan.devices, is_unseen) > 0 && m_plan.devices.empty()) {
      throw SystemError(fmt::format("no device is left: {}", fmt::join(m_notes, "; ")));
    }
    for (Slot slot = 0; PlannedDevice & device : m_plan.devices) {
      device.placed.slot = slot++;
    }
  }

  [[nodiscard]] bool has_attributes(Slot slot) const {
    return !m_plan.devices[slot].examination.attributes.empty();
  }

  static bool is_probe(const std::map<Slot, Scrutiny>& referrals, Slot slot) {
    const auto referral = referrals.find(slot);
    return referral != referrals.end() && referral->second != Scrutiny::offers;
  }

  Cluster& m_cluster;
  DevicePlan& m_plan;
  Scrutiny m_scrutiny;
  Seconds m_timeout;
  std::string m_job = unique_name();
  /// The members of each class, by its encoding.
  std::map<std::string, std::vector<Slot>> m_classes;
  std::map<Slot, Scrutiny> m_awaited;
  std::map<Slot, Scrutiny> m_answered;
  std::set<Rank> m_lost;
  std::vector<std::string> m_notes;
};

}  // namespace

std::vector<std::string> examine_devices(Cluster& cluster, DevicePlan& plan, Scrutiny scrutiny,
                                         Seconds timeout, std::optional<Seconds> allowance) {
  return Round(cluster, plan, scrutiny, timeout).run(allowance);
}

}  // namespace portune::orchestrator
