#include "orchestrator/split/split_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/balance/crowding.hpp"
#include "orchestrator/cluster/examine_devices.hpp"
#include "orchestrator/split/crowding.hpp"
#include "orchestrator/split/links.hpp"
#include "orchestrator/split/playoff.hpp"
#include "orchestrator/split/speeds.hpp"
#include "orchestrator/split/venue.hpp"

namespace portune::orchestrator {
namespace {

using SomeCosts = std::vector<std::optional<balance::Costs>>;

bool is_complete(const SomeCosts& costs) {
  return std::ranges::all_of(costs, [](const auto& any) { return any.has_value(); });
}

class Planning {
 public:
  Planning(const SplitOptions& options, const SplitSources& sources, Cluster& cluster,
           Candidates candidates, const Notify& note)
      : m_options(options),
        m_sources(sources),
        m_cluster(cluster),
        m_devices(std::move(candidates.plan)),
        m_note(note),
        m_plan{.problem = sources.problem.problem, .at_hand = candidates.at_hand} {}

  SplitPlan finish(Purpose purpose) && {
    assemble();
    while (!measure(purpose)) {
      require_members();
    }
    m_plan.best = propose(m_plan.outlook, members(), m_options.nodes);
    if ((purpose == Purpose::running || m_options.pilot) && !m_options.needs_all_devices &&
        !m_options.nodes && m_plan.open) {
      m_plan.best = play_off(*m_plan.open, m_plan.outlook, members(), m_plan.best, m_note);
    }
    m_plan.equal = equal_split(m_plan.outlook, members());
    m_plan.single = best_single_device(m_plan.outlook, members());
    return std::move(m_plan);
  }

 private:
  [[nodiscard]] std::vector<SquadMember>& members() { return m_plan.squad.members; }

  void require_members() {
    if (!members().empty()) {
      return;
    }
    std::string reasons;
    for (const Absentee& absentee : m_plan.squad.absentees) {
      reasons += fmt::format("\n  {}: {}", title_of(absentee.device), absentee.reason);
    }
    throw NoValidSplit("no device can run the job:" + reasons);
  }

  void assemble() {
    if (m_plan.at_hand && m_sources.model && !m_options.pilot) {
      probe_strangers();
    }
    Squad& squad = m_plan.squad;
    squad = choose_squad(m_devices, m_sources.problem, m_sources.tuned, m_note);
    require_members();
    outline_squad(squad, m_sources.problem.briefing.bundle);
    m_job = job_of(members().front().outline, m_options.resident);
    if (m_job.extent == 1) {
      m_note(m_plan.problem.name + " cannot be split, so it runs whole on the best device");
    } else if (!m_options.devices.cpu_parts.empty()) {
      share_memory(squad);
    } else if (m_plan.at_hand) {
      spare_cores(squad, m_devices, m_note);
    }
    excuse(squad, [&](const SquadMember& member) {
      return most_share(member) < least_share(m_job)
                 ? std::optional(std::string(to_text(balance::Omission::memory)))
                 : std::nullopt;
    });
    require_members();
  }

  void probe_strangers() {
    if (std::ranges::any_of(classes_in(m_devices.devices), [&](const DeviceClass& device_class) {
          return !m_sources.model->find(device_class);
        })) {
      m_note(fmt::format(
          "{} does not know all of these devices, so they are probed, which takes some seconds "
          "unless the results are cached",
          *m_options.model));
      std::ranges::for_each(examine_devices(m_cluster, m_devices, worker::Scrutiny::probe), m_note);
    }
  }

  SplitJob& open() {
    if (!m_plan.open) {
      std::vector<JobPart> parts;
      for (const SquadMember& member : members()) {
        m_devices.devices.at(member.device.placed.slot) = member.device;
        parts.push_back({member.device.placed.slot, member.configuration});
      }
      const worker::Briefing& briefing = m_sources.problem.briefing;
      m_plan.open = std::make_unique<SplitJob>(m_cluster, m_devices, briefing.bundle, parts,
                                               briefing.settings);
    }
    return *m_plan.open;
  }

  /// Fills in the outlook. False if a member had to go instead.
  bool measure(Purpose purpose) {
    try {
      const SomeCosts costs = m_options.pilot ? SomeCosts(members().size()) : filed_costs();
      if (!is_complete(costs) && !m_plan.at_hand) {
        excuse(m_plan.squad, [next = costs.begin()](const SquadMember&) mutable {
          return *next++ ? std::nullopt : std::optional<std::string>("its speed is not known");
        });
        return false;
      }
      m_plan.outlook = {m_job, machine_of(members(), m_job)};
      find_network();
      if (is_complete(costs)) {
        adopt(costs);
      } else {
        fly_pilot(open(), members(), m_plan.outlook);
        m_plan.basis = "a pilot";
      }
      if (purpose == Purpose::running || !is_complete(costs)) {
        time_copies(open(), members(), m_plan.outlook);
      }
      return true;
    } catch (const PartFailure& failure) {
      if (m_options.needs_all_devices || !failure.was_never_launched()) {
        throw;
      }
      m_note(fmt::format("{}; it is left out", failure.what()));
      m_plan.open.reset();
      const auto failed = members().begin() + static_cast<std::ptrdiff_t>(failure.part());
      m_plan.squad.absentees.push_back({failed->device, failure.cause()});
      members().erase(failed);
      return false;
    }
  }

  /// A result at the job's size comes before a model, and that before a result at another size.
  SomeCosts filed_costs() {
    SomeCosts costs(members().size());
    std::vector<bool> exact(costs.size());
    for (std::size_t i = 0; i < costs.size() && m_sources.tuned; ++i) {
      costs[i] = tuned_costs(members()[i], *m_sources.tuned, m_plan.problem);
      exact[i] = costs[i] && m_sources.tuned->has_same_size(*members()[i].tuned);
      m_plan.basis = "the results in " + m_sources.tuned->source();
    }
    if (m_sources.model && std::ranges::count(exact, false) > 0) {
      const SomeCosts modelled =
          modelled_costs(members(), *m_sources.model, evidence(costs), m_note);
      for (std::size_t i = 0; i < costs.size(); ++i) {
        costs[i] = exact[i] || !modelled[i] ? costs[i] : modelled[i];
      }
    }
    return costs;
  }

  void adopt(const SomeCosts& costs) {
    balance::Machine& machine = m_plan.outlook.machine;
    for (std::size_t i = 0; i < costs.size(); ++i) {
      machine.participants[i].costs = *costs[i];
    }
    const bool is_recalled =
        m_sources.tuned && recall_crowding(m_sources.tuned->run(), members(), machine);
    if (!infer_crowding(machine) && !is_recalled && has_tenants(machine) && m_job.extent > 1) {
      m_note(
          "equal parts of one CPU may slow each other, which their times alone do not show; "
          "--pilot measures that");
    }
  }

  Evidence evidence(const SomeCosts& tuned) {
    const std::string model = "the model " + *m_options.model;
    Evidence evidence{.query = {.extent = {{m_plan.problem.sizes, m_plan.problem.work}}}};
    if (m_sources.tuned) {
      evidence.query.measured = m_sources.tuned->observations();
      const auto known = std::ranges::find_if(tuned, [](const auto& any) { return bool(any); });
      evidence.measured_costs = known != tuned.end() ? *known : std::nullopt;
      m_plan.basis = fmt::format("{} and the results in {}", model, m_sources.tuned->source());
    }
    if (!evidence.query.measured.empty()) {
      return evidence;
    }
    if (m_plan.at_hand) {
      // The model is surest about a class that it was trained on.
      const auto known = std::ranges::find_if(members(), [&](const auto& member) {
        return bool(m_sources.model->find(member.known_as));
      });
      const auto part = static_cast<std::size_t>(known - members().begin()) % members().size();
      m_plan.basis =
          fmt::format("{} and short runs on device {}", model, members()[part].device.placed.slot);
      return evidence_of(sample_alone(open(), m_job, members(), part), members()[part],
                         m_plan.problem);
    }
    std::ranges::copy_if(m_sources.model->observations(),
                         std::back_inserter(evidence.query.measured),
                         [&](const auto& seen) { return seen.workload == m_plan.problem.name; });
    if (evidence.query.measured.empty()) {
      throw InputError(fmt::format(
          "--model {} needs a time of {} on some device: add --tuned with a run of it, at any size",
          *m_options.model, m_plan.problem.name));
    }
    m_plan.basis = model;
    return evidence;
  }

  void find_network() {
    balance::Network& network = m_plan.outlook.machine.network;
    if (m_job.extent == 1 || members().size() == 1) {
      return;
    }
    network = m_plan.at_hand ? measure_network(open(), members()) : balance::usual_network;
    network.between_nodes = m_options.network.value_or(network.between_nodes);
    if (members().front().device.rank != members().back().device.rank) {
      m_plan.network_basis = m_options.network ? "given" : m_plan.at_hand ? "measured" : "assumed";
    }
  }

  const SplitOptions& m_options;
  const SplitSources& m_sources;
  Cluster& m_cluster;
  DevicePlan m_devices;
  const Notify& m_note;
  balance::Job m_job;
  SplitPlan m_plan;
};

}  // namespace

SplitPlan plan_split(const SplitOptions& options, const SplitSources& sources, Purpose purpose,
                     Cluster& cluster,
                     std::span<const std::optional<worker::Inventory>> inventories,
                     const Notify& note) {
  return Planning(options, sources, cluster, find_candidates(inventories, options, sources, note),
                  note)
      .finish(purpose);
}

}  // namespace portune::orchestrator
