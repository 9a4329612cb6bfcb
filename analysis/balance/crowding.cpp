#include "analysis/balance/crowding.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "analysis/prediction/summaries.hpp"

namespace portune::analysis::balance {
namespace {

/// A part that seems to be slow alone was mostly timed badly. It may also be slower, though.
constexpr double least_inferred_crowding = 0.8;

std::map<std::size_t, Members> tenants_by_processor(const Machine& machine) {
  std::map<std::size_t, Members> tenants;
  for (std::size_t i = 0; i < machine.participants.size(); ++i) {
    if (const std::optional<Tenancy>& tenancy = machine.participants[i].tenancy) {
      tenants[tenancy->processor].push_back(i);
    }
  }
  return tenants;
}

}  // namespace

bool has_tenants(const Machine& machine) { return !tenants_by_processor(machine).empty(); }

std::vector<double> busy_cores(const Machine& machine, const Members& members) {
  std::map<std::size_t, double> by_processor;
  for (const std::size_t member : members) {
    if (const std::optional<Tenancy>& tenancy = machine.participants[member].tenancy) {
      by_processor[tenancy->processor] += tenancy->cores;
    }
  }
  std::vector<double> cores;
  cores.reserve(machine.participants.size());
  for (const Participant& participant : machine.participants) {
    cores.push_back(participant.tenancy ? by_processor[participant.tenancy->processor] : 0);
  }
  return cores;
}

Machine crowded(Machine machine, const Members& members) {
  const std::vector<double> busy = busy_cores(machine, members);
  for (const std::size_t i : members) {
    Participant& participant = machine.participants[i];
    if (std::optional<Tenancy>& tenancy = participant.tenancy) {
      const double at_work = (busy[i] - tenancy->cores) / tenancy->rival_cores;
      participant.costs.slice_ms *= 1 + (std::exchange(tenancy->crowding, 1) - 1) * at_work;
    }
  }
  return machine;
}

bool infer_crowding(Machine& machine) {
  bool has_inferred = false;
  for (const auto& [processor, tenants] : tenants_by_processor(machine)) {
    std::vector<double> cores;
    std::vector<double> core_ms;
    double sync_ms = 0;
    for (const std::size_t i : tenants) {
      cores.push_back(machine.participants[i].tenancy.value().cores);
      core_ms.push_back(machine.participants[i].costs.slice_ms * cores.back());
      sync_ms += machine.participants[i].costs.sync_ms / static_cast<double>(tenants.size());
    }
    const auto [fewest, most] = std::ranges::minmax(cores);
    if (fewest == most) {
      continue;
    }
    has_inferred = true;
    const Line line = fit_line(cores, core_ms);
    const double all = std::reduce(cores.begin(), cores.end());
    // More busy cores make none faster, and the processor as a whole no slower.
    const double in_company_ms =
        std::min(std::max(line.at(all), line.at(most)), line.at(most) * all / most);
    for (std::size_t k = 0; k < tenants.size(); ++k) {
      Participant& tenant = machine.participants[tenants[k]];
      tenant.tenancy.value().crowding =
          std::max(in_company_ms / core_ms[k], least_inferred_crowding);
      tenant.costs.sync_ms = sync_ms;
    }
  }
  return has_inferred;
}

}  // namespace portune::analysis::balance
