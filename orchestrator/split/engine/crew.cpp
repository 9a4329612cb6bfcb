#include "orchestrator/split/engine/crew.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/support/digest.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "worker/split/messages.hpp"

namespace portune::orchestrator {
namespace {

std::string name_of_part(const PlannedDevice& device) {
  const worker::PlacedDevice& placed = device.placed;
  return fmt::format("{} ({}) on {}", placed.info.device_class.model,
                     placed.info.is_cpu()
                         ? "cores " + devices::to_text(placed.cores)
                         : placed.info.device_class.backend + ", " + placed.info.address,
                     device.host);
}

/// Those of `cores` on a host that no CPU part has, `but` aside.
devices::Cores unclaimed(devices::Cores cores, const std::string& host,
                         const std::vector<JobPart>& parts, const DevicePlan& plan,
                         const JobPart* but = nullptr) {
  for (const JobPart& part : parts) {
    const PlannedDevice& device = plan.devices[part.device];
    if (&part != but && device.host == host && device.placed.info.is_cpu()) {
      std::erase_if(cores, [&](unsigned core) {
        return std::ranges::binary_search(device.placed.cores, core);
      });
    }
  }
  return cores;
}

/// A card's driver spins while it waits, so its executor keeps off the CPU parts' cores if it can.
worker::splitting::Berth berth_for(std::size_t part, const std::vector<JobPart>& parts,
                                   const DevicePlan& plan) {
  const PlannedDevice& own = plan.devices[parts[part].device];
  const devices::Cores& allowed =
      own.placed.info.is_cpu() ? own.placed.cores : plan.host_cores.at(own.host);
  const devices::Cores free = unclaimed(allowed, own.host, parts, plan, &parts[part]);
  const bool keeps_all = own.placed.info.is_cpu() || free.empty();
  return {.part = part,
          .device = own.placed.info,
          .configuration = parts[part].configuration,
          .cores = keeps_all ? allowed : free,
          .has_own_cores = !keeps_all || free == allowed};
}

worker::SplitMessage wrapped(const worker::splitting::ToRank& message) {
  return {wire::encode(message)};
}

}  // namespace

Crew::Crew(Cluster& cluster, const DevicePlan& plan, const ProblemBundle& bundle,
           std::vector<JobPart> parts, const worker::MeasuringSettings& settings)
    : m_cluster(cluster), m_parts(std::move(parts)) {
  // The jobs of one start of the program share the compilers' caches.
  static const std::string scratch_name = unique_name();
  const std::uint64_t serial = std::hash<std::string>()(unique_name());

  for (const JobPart& part : m_parts) {
    m_ranks.push_back(plan.devices.at(part.device).rank);
    m_names.push_back(name_of_part(plan.devices[part.device]));
  }
  require_everyone();
  std::map<Rank, std::vector<worker::splitting::Berth>> berths;
  for (const std::size_t part : everyone()) {
    berths[m_ranks[part]].push_back(berth_for(part, m_parts, plan));
  }
  std::vector<Rank> ranks;
  for (auto& [rank, own] : berths) {
    ranks.push_back(rank);
    const std::string& host = plan.devices[m_parts[own.front().part].device].host;
    cluster.post(rank, wrapped(worker::splitting::Muster{
                           serial, m_ranks, std::move(own),
                           unclaimed(plan.host_cores.at(host), host, m_parts, plan)}));
  }
  // It overtakes what is posted.
  cluster.brief(ranks, {.job = scratch_name, .bundle = bundle, .settings = settings});
}

Crew::~Crew() {
  try {
    m_cluster.recess();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The executors end with their ranks.
  }
}

std::vector<std::size_t> Crew::everyone() const {
  std::vector<std::size_t> parts(m_parts.size());
  std::iota(parts.begin(), parts.end(), 0);
  return parts;
}

Crew::Answers Crew::ask(const std::vector<std::size_t>& parts,
                        const worker::splitting::Order& order, bool urgent) {
  const std::string bytes = wire::encode(order);
  for (const std::size_t part : parts) {
    m_cluster.post(m_ranks.at(part), wrapped(worker::splitting::Letter{part, bytes}));
  }
  return await(parts.size(), urgent);
}

Crew::Answers Crew::await(std::size_t count, bool urgent) {
  Answers answers;
  while (answers.size() < count) {
    for (Cluster::Event& event : m_cluster.exchange(Milliseconds(urgent ? 0.25 : 50))) {
      take(event, answers);
    }
    if (stop_signal() != 0) {
      throw SystemError("stopped by a signal before the job had finished");
    }
    require_everyone();
  }
  return answers;
}

void Crew::take(Cluster::Event& event, Answers& answers) const {
  const auto* message = std::get_if<worker::SplitMessage>(std::get_if<worker::ToRoot>(&event.what));
  if (message == nullptr) {
    return;
  }
  const auto news = wire::decode<worker::splitting::FromRank>(message->bytes);
  if (const auto* mishap = std::get_if<worker::splitting::Mishap>(&news)) {
    if (mishap->bad_input) {
      throw InputError(fmt::format("{}: {}", name(mishap->part), mishap->reason));
    }
    throw PartFailure(mishap->part, name(mishap->part), mishap->reason);
  }
  const auto& letter = std::get<worker::splitting::Letter>(news);
  const auto& answer = answers[letter.part] = wire::decode<worker::splitting::Answer>(letter.bytes);
  if (const auto* failed = std::get_if<worker::splitting::answer::Failed>(&answer)) {
    throw PartFailure(letter.part, name(letter.part),
                      fmt::format("{}: {}", to_text(failed->status), failed->reason),
                      failed->status);
  }
}

void Crew::require_everyone() const {
  for (std::size_t part = 0; part < m_ranks.size(); ++part) {
    if (!m_cluster.is_present(m_ranks[part])) {
      throw PartFailure(part, name(part),
                        fmt::format("rank {} has left or does not answer", m_ranks[part]));
    }
  }
}

}  // namespace portune::orchestrator
