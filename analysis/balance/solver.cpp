#include "analysis/balance/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "analysis/balance/shortlist.hpp"
#include "core/error.hpp"
#include "core/measurement.hpp"

namespace portune::analysis::balance {
namespace {

/// Up to this many participants, every set of them is tried.
constexpr std::size_t most_to_enumerate = 10;
/// Up to this many, each is then added to or taken from the best set while that helps.
constexpr std::size_t most_to_toggle = 64;
/// Up to this many, so is each pair.
constexpr std::size_t most_to_toggle_in_pairs = 24;
/// Every number of nodes up to this is tried. Later ones grow by a quarter.
constexpr std::size_t most_dense_count = 32;
/// Times are compared with a surcharge of (nodes x devices) to this power. So many equal nodes are
/// all taken if each gains a hundredth of what perfect scaling would.
constexpr double surcharge_exponent = 0.005;

/// The best division found so far for each number of nodes.
class CompanySearch {
 public:
  CompanySearch(const Job& job, const Machine& machine, std::optional<std::size_t> wanted)
      : m_job(job), m_machine(machine), m_wanted(wanted) {
    std::map<std::uint32_t, Members> by_node;
    for (std::size_t i = 0; i < machine.participants.size(); ++i) {
      by_node[machine.participants[i].node].push_back(i);
    }
    for (auto& [node, members] : by_node) {
      m_nodes.push_back(std::move(members));
    }
  }

  void run() {
    const std::size_t count = m_machine.participants.size();
    if (count <= most_to_enumerate) {
      enumerate();
      return;
    }
    try_best_alone();
    for (std::size_t nodes = 1; nodes < m_nodes.size();
         nodes += nodes < most_dense_count ? 1 : nodes / 4) {
      try_count(nodes);
    }
    try_count(m_nodes.size());
    try_count(m_wanted.value_or(0));
    close_in();
    if (count <= most_to_toggle) {
      toggle();
    }
  }

  /// Null if nothing fits.
  [[nodiscard]] const Division* winner() const {
    const auto found = m_best.find(winning_count());
    return found == m_best.end() ? nullptr : &found->second.division;
  }

  [[nodiscard]] std::vector<double> times_ms() const {
    std::vector<double> times(m_nodes.size(), unmeasured);
    for (const auto& [nodes, entry] : m_best) {
      times[nodes - 1] = entry.division.time_ms;
    }
    return times;
  }

 private:
  struct Entry {
    Division division;
    /// Its time with the surcharge.
    double score = 0;
  };

  /// Zero if there is none.
  [[nodiscard]] std::size_t winning_count() const {
    const auto best =
        std::ranges::min_element(m_best, {}, [](const auto& entry) { return entry.second.score; });
    return m_wanted.value_or(best == m_best.end() ? 0 : best->first);
  }

  void consider(const Members& members) {
    std::optional<Division> division = divide(m_job, m_machine, members);
    if (!division) {
      return;
    }
    const std::size_t nodes = count_nodes(m_machine, members);
    const double score = division->time_ms *
                         std::pow(static_cast<double>(nodes * members.size()), surcharge_exponent);
    // Among equals the first stays, whatever the rounding.
    if (!m_best.contains(nodes) || score < m_best[nodes].score * (1 - 1e-9)) {
      m_best[nodes] = {std::move(*division), score};
    }
  }

  void enumerate() {
    const std::size_t count = m_machine.participants.size();
    for (std::size_t set = 1; set < std::size_t{1} << count; ++set) {
      Members members;
      for (std::size_t i = 0; i < count; ++i) {
        if (((set >> i) & 1U) != 0) {
          members.push_back(i);
        }
      }
      consider(members);
    }
  }

  /// A device alone exchanges nothing, which the shortlist does not allow for.
  void try_best_alone() {
    std::pair<double, std::size_t> best{HUGE_VAL, 0};
    for (std::size_t i = 0; i < m_machine.participants.size(); ++i) {
      const Part part(m_job, m_machine, {.members = {&i, 1}}, 0);
      if (part.slices_in(part.most_units()) >= m_job.extent) {
        best = std::min(best, {part.time_ms(Stage::both, m_job.extent), i});
      }
    }
    consider({best.second});
  }

  void try_count(std::size_t nodes) {
    if (nodes == 0 || nodes > m_nodes.size() || !m_tried.insert(nodes).second) {
      return;
    }
    const Shortlist list = shortlist(m_job, m_machine, m_nodes, nodes);
    consider(list.needed);
    if (list.leaders != list.needed) {
      consider(list.leaders);
    }
    try_count(list.enough_nodes);
  }

  /// Halves the gaps on both sides of the best count until they are under 1% of it.
  void close_in() {
    for (std::size_t tried = 0; tried != m_tried.size() && winner() != nullptr;) {
      tried = m_tried.size();
      const std::size_t best = winning_count();
      const auto at = m_tried.find(best);
      const std::size_t below = at == m_tried.begin() ? best : *std::prev(at);
      const std::size_t above = std::next(at) == m_tried.end() ? best : *std::next(at);
      try_count(best - below > best / 100 ? (below + best) / 2 : best);
      try_count(above - best > best / 100 ? (best + above) / 2 : best);
    }
  }

  void toggle() {
    for (Shares start; winner() != nullptr && winner()->shares != start;) {
      start = winner()->shares;
      for (std::size_t i = 0; i < start.size(); ++i) {
        for (std::size_t j = start.size() <= most_to_toggle_in_pairs ? 0 : i; j <= i; ++j) {
          const Shares& best = winner()->shares;
          Shares changed = best;
          changed[i] = best[i] > 0 ? 0 : 1;
          changed[j] = best[j] > 0 ? 0 : 1;
          consider(members_of(changed));
        }
      }
    }
  }

  const Job& m_job;
  const Machine& m_machine;
  std::optional<std::size_t> m_wanted;
  std::vector<Members> m_nodes;
  std::set<std::size_t> m_tried;
  std::map<std::size_t, Entry> m_best;
};

std::string why_nothing_fits(const Job& job, const Machine& machine) {
  if (machine.participants.empty()) {
    return "there is no device to give the job to";
  }
  double memory_bytes = 0;
  for (const Participant& participant : machine.participants) {
    memory_bytes += participant.memory_bytes;
  }
  constexpr double mib = 1U << 20U;
  return fmt::format(
      "the job fits in no split of the devices' memory: its slices take {:.1f} MiB, each part "
      "needs up to {:.1f} MiB more for halos and whole buffers, and the devices have {:.1f} MiB "
      "in all",
      (job.held.bytes(job.extent) - job.held.whole) / mib, job.held.bytes(2 * job.halo) / mib,
      memory_bytes / mib);
}

}  // namespace

Solution best_split(const Job& job, const Machine& machine, std::optional<std::size_t> nodes) {
  CompanySearch search(job, machine, nodes);
  search.run();
  std::vector<double> times_ms = search.times_ms();
  if (std::ranges::all_of(times_ms, [](double time_ms) { return std::isnan(time_ms); })) {
    throw InputError(why_nothing_fits(job, machine));
  }
  const Division* division = search.winner();
  if (division == nullptr) {
    throw InputError(fmt::format(
        "the job cannot be split over {} node{}: {}", *nodes, *nodes == 1 ? "" : "s",
        *nodes == 0 || *nodes > times_ms.size()
            ? fmt::format("it has devices on {}", times_ms.size())
            : "it has too few slices for that, or their devices have too little memory"));
  }
  return {.shares = division->shares,
          .estimate = estimate(job, machine, division->shares),
          .omissions = explain_omissions(job, machine, *division, nodes.has_value()),
          .nodes = count_nodes(machine, members_of(division->shares)),
          .time_by_nodes_ms = std::move(times_ms)};
}

}  // namespace portune::analysis::balance
