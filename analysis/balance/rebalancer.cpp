#include "analysis/balance/rebalancer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/balance/crowding.hpp"
#include "analysis/balance/solver.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis::balance {
namespace {

/// As a fraction of the job's time.
constexpr double least_gain_of_a_move = 0.008;
/// The change in a part's time, as a fraction, that may change who should take part.
constexpr double telling_drift = 0.1;
/// An idle device is not timed, so a slow start could exile it for good. It is therefore first
/// given less, and loses its last slices only after so many timings with one share.
constexpr std::size_t timings_before_dismissal = 8;

/// The largest of n normal errors is about sqrt(2 ln n) deviations.
double telling_deviations(const Members& members) {
  return 0.5 + std::sqrt(2 * std::log(std::max(2.0, static_cast<double>(members.size()))));
}

}  // namespace

Rebalancer::Rebalancer(Job job, Machine machine, Shares shares, MoveTerms terms)
    : m_job(std::move(job)),
      m_machine(crowded(std::move(machine), members_of(shares))),
      m_terms(terms),
      m_margins(shares.size(), 1),
      m_wanted(members_of(shares)),
      m_reviewed(m_machine) {
  m_job.uploaded = m_job.downloaded = {};
  // Timings hold what its halos cost a part. A prediction of that could never be corrected, and one
  // that is too high would starve the parts with two neighbours. So only a delay for all is left.
  double halo_bytes = 0;
  for (Exchange& exchange : m_job.exchanges) {
    halo_bytes = std::max(halo_bytes, std::exchange(exchange.halo_slice_bytes, 0) *
                                          static_cast<double>(exchange.halo));
  }
  for (Link* link : {&m_machine.network.within_node, &m_machine.network.between_nodes}) {
    link->latency_ms += link->stream_ms(halo_bytes);
  }
  for (const Participant& participant : m_machine.participants) {
    m_paces.emplace_back(participant.costs);
  }
  adopt(std::move(shares));
}

bool Rebalancer::observe(std::span<const double> step_ms, std::int64_t steps_left) {
  const Members members = members_of(m_shares);
  const auto steps = static_cast<double>(m_job.steps);
  for (const std::size_t i : members) {
    if (m_paces[i].add(step_ms[i] * steps)) {
      m_wariness = 1;
    }
  }
  if (!std::ranges::all_of(members, [&](std::size_t i) { return m_paces[i].is_known(); })) {
    return false;
  }
  for (const std::size_t i : members) {
    Costs& costs = m_machine.participants[i].costs = m_paces[i].costs();
    costs.fixed_ms *= m_margins[i];
    costs.slice_ms *= m_margins[i];
  }
  if (!std::exchange(m_is_calibrated, true)) {
    calibrate_idle(members);
  }
  const Estimate present = estimate(m_job, m_machine, m_shares);
  const double doubt = doubt_about(members, present);

  const bool has_suffered = m_before_ms && present.time_ms * (1 - doubt) > *m_before_ms;
  m_before_ms.reset();
  const double least_gain = least_gain_of_a_move * m_wariness;
  m_wariness *= has_suffered ? 2 : 1;

  review_members(members);
  std::vector<Members> companies{members};
  if (m_wanted != members && std::ranges::all_of(members, [&](std::size_t i) {
        return std::ranges::binary_search(m_wanted, i) ||
               m_paces[i].timings() >= timings_before_dismissal;
      })) {
    companies.insert(companies.begin(), m_wanted);
  }
  for (const Members& company : companies) {
    std::optional<Division> next = divide(m_job, m_machine, company);
    const double gain_ms = next ? present.time_ms - next->time_ms : 0;
    const double gain = gain_ms / present.time_ms;
    if (gain > least_gain && (gain > doubt || sure_slack(members, next->shares) > least_gain) &&
        gain_ms / steps * static_cast<double>(steps_left) > move_ms(next->shares)) {
      m_before_ms = present.time_ms;
      adopt(std::move(next->shares));
      return true;
    }
  }
  return false;
}

double Rebalancer::mean_error(const Members& members) const {
  double sum = 0;
  for (const std::size_t i : members) {
    sum += m_paces[i].error() * static_cast<double>(m_shares[i]);
  }
  return sum / static_cast<double>(m_job.extent);
}

double Rebalancer::doubt_about(const Members& members, const Estimate& present) const {
  // The gain is from the slowest part's time down to about the mean of all.
  const std::size_t slowest =
      std::ranges::max(members, {}, [&](std::size_t i) { return present.parts[i].busy_ms(); });
  // Only what was timed has noise, and the rest is predicted.
  const double timed = present.parts[slowest].compute_ms / present.time_ms;
  return timed * telling_deviations(members) *
         std::max(m_paces[slowest].error(), mean_error(members));
}

double Rebalancer::sure_slack(const Members& members, const Shares& next) const {
  const double common_error = mean_error(members);
  double slices = 0;
  for (const std::size_t i : members) {
    const double doubt = telling_deviations(members) * std::hypot(m_paces[i].error(), common_error);
    slices += std::max(
        0.0, static_cast<double>(next[i]) * (1 - doubt) - static_cast<double>(m_shares[i]));
  }
  return slices / static_cast<double>(m_job.extent);
}

double Rebalancer::drift(std::size_t member) const {
  const double load = load_of(m_job, m_machine.participants[member], m_shares[member]);
  const auto time_by = [&](const Machine& machine) {
    const Costs& costs = machine.participants[member].costs;
    return costs.fixed_ms + costs.launch_ms + costs.slice_ms * load;
  };
  return time_by(m_machine) / time_by(m_reviewed);
}

void Rebalancer::calibrate_idle(const Members& members) {
  std::vector<double> drifts;
  drifts.reserve(members.size());
  for (const std::size_t i : members) {
    drifts.push_back(drift(i));
  }
  const double common = median(drifts);
  for (std::size_t i = 0; i < m_shares.size(); ++i) {
    if (m_shares[i] == 0) {
      m_machine.participants[i].costs.slice_ms *= common;
    }
  }
}

void Rebalancer::review_members(const Members& members) {
  const auto has_drifted = [&](std::size_t i) { return std::abs(drift(i) - 1) > telling_drift; };
  if (!m_terms.keeps_parts && std::ranges::any_of(members, has_drifted)) {
    m_wanted = members_of(best_split(m_job, m_machine).shares);
    m_reviewed = m_machine;
  }
}

double Rebalancer::move_ms(const Shares& next) const {
  const bool is_local = count_nodes(m_machine, members_of(m_shares)) == 1 &&
                        count_nodes(m_machine, members_of(next)) == 1;
  const Link& link = is_local ? m_machine.network.within_node : m_machine.network.between_nodes;
  double longest_ms = 0;
  std::int64_t old_end = 0;
  std::int64_t new_end = 0;
  for (std::size_t i = 0; i < next.size(); ++i) {
    const std::int64_t begin = std::max(old_end, new_end);
    old_end += m_shares[i];
    new_end += next[i];
    const std::int64_t kept = std::max<std::int64_t>(std::min(old_end, new_end) - begin, 0);
    const double leaving = m_job.held.per_slice * static_cast<double>(m_shares[i] - kept);
    const double arriving = m_job.held.per_slice * static_cast<double>(next[i] - kept) +
                            (m_shares[i] == 0 && next[i] > 0 ? m_job.held.whole : 0);
    const Costs& costs = m_machine.participants[i].costs;
    longest_ms =
        std::max(longest_ms, costs.download.time_ms(leaving) + link.time_ms(leaving + arriving) +
                                 costs.upload.time_ms(arriving));
  }
  return m_terms.fixed_ms + longest_ms;
}

void Rebalancer::adopt(Shares shares) {
  m_shares = std::move(shares);
  for (std::size_t i = 0; i < m_shares.size(); ++i) {
    m_paces[i].set_load(load_of(m_job, m_machine.participants[i], m_shares[i]));
  }
}

}  // namespace portune::analysis::balance
