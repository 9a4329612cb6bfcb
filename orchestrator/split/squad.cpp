#include "orchestrator/split/squad.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "orchestrator/split/configurations.hpp"

namespace portune::orchestrator {
namespace {

/// The classes of some devices, with what tuning found on each.
class ClassList {
 public:
  ClassList(std::span<const PlannedDevice> devices, const std::optional<TunedResults>& tuned)
      : m_classes(classes_in(devices)) {
    for (const DeviceClass& device_class : m_classes) {
      m_entries.push_back(
          {tuned ? tuned->on(record_of(first_of(devices, device_class))) : ClassResults{}, 0});
    }
  }

  [[nodiscard]] std::size_t position(const PlannedDevice& device) const {
    return static_cast<std::size_t>(std::ranges::find(m_classes, device.placed.info.device_class) -
                                    m_classes.begin());
  }
  [[nodiscard]] double best_ms(const PlannedDevice& device) const {
    const std::vector<TunedChoice>& valid = m_entries[position(device)].results.valid;
    return valid.empty() ? std::numeric_limits<double>::infinity() : valid.front().time_ms;
  }
  [[nodiscard]] std::vector<ClassEntry>& entries() { return m_entries; }

 private:
  std::vector<DeviceClass> m_classes;
  std::vector<ClassEntry> m_entries;
};

/// Of two views of one device the faster stays, or the first if neither was tuned.
Squad distinct_devices(std::vector<PlannedDevice> devices, const ClassList& classes) {
  std::map<std::string, Rank> first_ranks;
  for (const PlannedDevice& device : devices) {
    Rank& first = first_ranks.try_emplace(device.host, device.rank).first->second;
    first = std::min(first, device.rank);
  }
  std::ranges::stable_sort(devices, {}, [&](const auto& any) { return classes.best_ms(any); });
  Squad squad;
  for (const PlannedDevice& device : devices) {
    const auto twin = std::ranges::find_if(squad.members, [&](const SquadMember& member) {
      return share_hardware(member.device, device);
    });
    if (twin == squad.members.end()) {
      squad.members.push_back({device, device.placed.info.device_class});
    } else {
      squad.absentees.push_back(
          {device, fmt::format("it is the same hardware as device {}", twin->device.placed.slot)});
    }
  }
  std::ranges::sort(squad.members, {}, [&](const SquadMember& member) {
    return std::tuple(first_ranks[member.device.host], member.device.rank,
                      member.device.placed.slot);
  });
  return squad;
}

std::string untuned_note(const SquadMember& member, const ClassResults& results, const Space& space,
                         const std::string& source) {
  const auto failed = std::ranges::count_if(
      results.failed, [&](const Values& values) { return space.find(values).has_value(); });
  const DeviceClass& kind = member.known_as;
  return fmt::format(
      "{} has no valid result {}for {}{}, which therefore gets an untuned configuration{}", source,
      results.valid.empty() ? "" : "that agrees with --set and the other devices ", kind.model,
      kind.kind == DeviceKind::cpu ? fmt::format(" with --cpu-parts {}", kind.compute_units)
                                   : fmt::format(" ({})", kind.backend),
      failed > 0 ? fmt::format("; those that failed or were wrong there ({}) are avoided", failed)
                 : "");
}

}  // namespace

Squad choose_squad(const DevicePlan& devices, const TuningPlan& problem,
                   const std::optional<TunedResults>& tuned, const Notify& note) {
  ClassList classes(devices.devices, tuned);
  Squad squad = distinct_devices(devices.devices, classes);
  std::vector<ClassEntry>& entries = classes.entries();
  for (const SquadMember& member : squad.members) {
    ++entries[classes.position(member.device)].devices;
  }
  for (ClassEntry& entry : entries) {
    if (entry.devices == 0) {
      entry.results = {};
    }
  }
  const auto choices =
      choose_configurations(entries, problem.space, problem.search.default_configuration);
  excuse(squad, [&](const SquadMember& member) -> std::optional<std::string> {
    const std::size_t position = classes.position(member.device);
    const ClassResults& results = entries[position].results;
    if (results.valid.empty() && !results.failed.empty()) {
      return "every configuration that was tried on it failed";
    }
    if (!choices[position]) {
      return "every configuration that it could take part with has failed on it";
    }
    return std::nullopt;
  });

  std::set<std::string> notes;
  for (SquadMember& member : squad.members) {
    const std::size_t position = classes.position(member.device);
    member.configuration = choices[position]->configuration;
    member.tuned = choices[position]->row;
    const ClassResults& results = entries[position].results;
    notes.insert(results.caveats.begin(), results.caveats.end());
    if (tuned && !member.tuned) {
      notes.insert(untuned_note(member, results, problem.space, tuned->source()));
    }
  }
  std::ranges::for_each(notes, note);
  return squad;
}

void spare_cores(Squad& squad, const DevicePlan& devices, const Notify& note) {
  std::map<std::string, std::size_t> gpus;
  for (const SquadMember& member : squad.members) {
    gpus[member.device.host] += member.device.placed.info.is_cpu() ? 0 : 1;
  }
  for (SquadMember& member : squad.members) {
    worker::PlacedDevice& cpu = member.device.placed;
    const std::size_t spared = gpus[member.device.host];
    if (spared > 0 && cpu.cores.size() > spared &&
        cpu.cores == devices.host_cores.at(member.device.host)) {
      cpu.cores.resize(cpu.cores.size() - spared);
      cpu.info.device_class.compute_units = static_cast<std::uint32_t>(cpu.cores.size());
      note(fmt::format("{} leaves a core to feed each GPU, and keeps {}", title_of(member.device),
                       cpu.cores.size()));
    }
  }
}

void share_memory(Squad& squad) {
  std::map<std::string, std::uint64_t> cores;
  for (const SquadMember& member : squad.members) {
    cores[member.device.host] += member.device.placed.cores.size();
  }
  for (SquadMember& member : squad.members) {
    if (worker::PlacedDevice& part = member.device.placed; !part.cores.empty()) {
      std::uint64_t& bytes = part.info.limits.memory_bytes;
      bytes = bytes / cores[member.device.host] * part.cores.size();
    }
  }
}

void outline_squad(Squad& squad, const ProblemBundle& bundle) {
  std::map<Language, std::set<Values>> wanted;
  for (const SquadMember& member : squad.members) {
    wanted[member.device.placed.info.language].insert(member.configuration);
  }
  for (const auto& [language, distinct] : wanted) {
    const std::vector<worker::Outline> outlines =
        worker::outline_job(bundle, language, {distinct.begin(), distinct.end()});
    for (SquadMember& member : squad.members) {
      if (member.device.placed.info.language == language) {
        member.outline = outlines[static_cast<std::size_t>(
            std::distance(distinct.begin(), distinct.find(member.configuration)))];
      }
    }
  }
}

void excuse(Squad& squad,
            const std::function<std::optional<std::string>(const SquadMember&)>& reason) {
  std::erase_if(squad.members, [&](const SquadMember& member) {
    const std::optional<std::string> why = reason(member);
    if (why) {
      squad.absentees.push_back({member.device, *why});
    }
    return why.has_value();
  });
}

std::string title_of(const PlannedDevice& device) {
  return fmt::format("device {} ({}{}{})", device.placed.slot,
                     device.placed.info.device_class.model, device.host.empty() ? "" : " on ",
                     device.host);
}

}  // namespace portune::orchestrator
