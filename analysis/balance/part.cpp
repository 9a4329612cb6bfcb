#include "analysis/balance/part.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "portune/launch.hpp"

namespace portune::analysis::balance {
namespace {

/// What one exchange costs a part.
struct Traffic {
  /// Between its device and its host, which holds up its queue.
  double copying_ms = 0;
  /// Of halos between hosts.
  double travel_ms = 0;
  double reducing_ms = 0;
};

double reducing_ms(const Exchange& exchange, const Network& network, const Company& company) {
  const Link& link = company.nodes > 1 ? network.between_nodes : network.within_node;
  const std::size_t others = company.members.size() - 1;
  return exchange.reduces_in_tree
             ? static_cast<double>(std::bit_width(others)) * link.time_ms(exchange.reduced_bytes)
             : link.time_ms(static_cast<double>(others) * exchange.reduced_bytes);
}

/// Messages are under way together, so their latencies overlap, and they share the bandwidth.
Traffic traffic_of(const Exchange& exchange, const Machine& machine, const Company& company,
                   std::size_t position) {
  const Participant& self = machine.participants[company.members[position]];
  const auto copying_ms = [&](double bytes) {
    return self.costs.download.time_ms(bytes) + self.costs.upload.time_ms(bytes);
  };
  const Network& network = machine.network;
  Traffic traffic{.copying_ms = self.costs.sync_ms};
  double latency_ms = 0;
  const auto count = std::ssize(company.members);
  for (const std::ptrdiff_t direction : {-1, 1}) {
    // A halo that is wider than a neighbour reaches on to the next.
    std::int64_t missing = exchange.halo;
    for (auto next = static_cast<std::ptrdiff_t>(position) + direction;
         missing > 0 && next >= 0 && next < count; next += direction) {
      const std::size_t other = company.members[static_cast<std::size_t>(next)];
      const std::int64_t slices =
          company.shares.empty() ? missing : std::min(missing, company.shares[other]);
      const bool is_near = company.nodes == 1 || machine.participants[other].node == self.node;
      const Link& link = is_near ? network.within_node : network.between_nodes;
      const double bytes = exchange.halo_slice_bytes * static_cast<double>(slices);
      traffic.copying_ms += copying_ms(bytes);
      traffic.travel_ms += link.stream_ms(bytes);
      latency_ms = std::max(latency_ms, link.latency_ms);
      missing -= slices;
    }
  }
  traffic.travel_ms += latency_ms;

  traffic.copying_ms += copying_ms(exchange.reduced_bytes);
  traffic.reducing_ms = reducing_ms(exchange, network, company);
  return traffic;
}

}  // namespace

Members members_of(const Shares& shares) {
  Members members;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] > 0) {
      members.push_back(i);
    }
  }
  return members;
}

std::size_t count_nodes(const Machine& machine, const Members& members) {
  std::vector<std::uint32_t> nodes;
  nodes.reserve(members.size());
  for (const std::size_t member : members) {
    nodes.push_back(machine.participants[member].node);
  }
  std::ranges::sort(nodes);
  return static_cast<std::size_t>(std::unique(nodes.begin(), nodes.end()) - nodes.begin());
}

double load_of(const Job& job, const Participant& participant, std::int64_t slices) {
  return static_cast<double>(groups_for(slices, participant.tile)) *
         static_cast<double>(job.extent) /
         static_cast<double>(groups_for(job.extent, participant.tile));
}

Part::Part(const Job& job, const Machine& machine, const Company& company, std::size_t position)
    : m_job(&job),
      m_participant(&machine.participants[company.members[position]]),
      m_tile_load(load_of(job, *m_participant, 1)) {
  const Costs& costs = m_participant->costs;
  const bool is_last = position + 1 == company.members.size();
  const std::int64_t sides = (position > 0 ? 1 : 0) + (is_last ? 0 : 1);
  const std::int64_t halos = std::min(sides * job.halo, job.extent - 1);

  m_shortfall = is_last ? (job.granularity - job.extent % job.granularity) % job.granularity : 0;
  m_fewest_units = groups_for(std::max<std::int64_t>(sides > 0 ? job.halo : 0, 1) + m_shortfall,
                              job.granularity);
  const double room = m_participant->memory_bytes - job.held.bytes(halos);
  if (room >= 0) {
    m_most_units = units_in(job.held.per_slice > 0 ? room / job.held.per_slice
                                                   : static_cast<double>(job.extent));
  }

  m_compute = {costs.fixed_ms, costs.slice_ms};
  m_launch_ms = costs.launch_ms;
  const auto transfer = [](const Link& link, const Volume& volume, std::int64_t extra) {
    return Line{volume.bytes(1) > 0 ? link.latency_ms + link.stream_ms(volume.bytes(extra)) : 0,
                link.stream_ms(volume.per_slice)};
  };
  m_transfer =
      transfer(costs.upload, job.uploaded, halos) + transfer(costs.download, job.downloaded, 0);

  const auto exchanges = std::span(job.exchanges).first(sides > 0 ? job.exchanges.size() : 0);
  const auto steps = static_cast<double>(job.steps);
  const auto phases = static_cast<double>(exchanges.size());
  double blocked_ms = 0;
  double travel_ms = 0;
  // The fraction of the phases that overlap, and the load that they compute before sending.
  double overlapping = 0;
  double edge_load = 0;
  for (const Exchange& exchange : exchanges) {
    const Traffic traffic = traffic_of(exchange, machine, company, position);
    blocked_ms += steps * (traffic.copying_ms + traffic.reducing_ms);
    (exchange.overlaps ? travel_ms : blocked_ms) += steps * traffic.travel_ms;
    if (exchange.overlaps) {
      overlapping += 1 / phases;
      edge_load +=
          static_cast<double>(sides) * load_of(job, *m_participant, exchange.halo) / phases;
    }
  }
  // Each edge is launched by itself.
  m_launch_ms += overlapping * static_cast<double>(sides) * costs.launch_ms;

  const double first_round = 1 / std::max(1.0, steps * phases);
  const Line working = m_compute + Line{m_launch_ms};
  const Line not_hiding = working * (1 - overlapping) + Line{edge_load * costs.slice_ms};
  const Line opening = m_transfer + working * first_round;
  const Line hidden = working * (1 - first_round) + Line{blocked_ms};
  const Line exposed =
      travel_ms > 0 ? not_hiding * (1 - first_round) + Line{blocked_ms + travel_ms} : hidden;
  m_stages = {{{opening, opening}, {hidden, exposed}, {opening + hidden, opening + exposed}}};
}

PartEstimate Part::estimate(std::int64_t slices) const {
  const double load = load_of(*m_job, *m_participant, slices);
  PartEstimate part{m_compute.at(load), m_launch_ms, m_transfer.at(load)};
  const double rest_ms = time_ms(Stage::both, slices) - part.busy_ms();
  // Less than this is rounding.
  part.exchange_ms = rest_ms > 1e-12 * part.busy_ms() ? rest_ms : 0;
  return part;
}

double Part::time_ms(Stage stage, std::int64_t slices) const {
  const double load = load_of(*m_job, *m_participant, slices);
  const auto& [hidden, exposed] = m_stages.at(static_cast<std::size_t>(stage));
  return std::max(hidden.at(load), exposed.at(load));
}

std::int64_t Part::slices_in(std::int64_t units) const {
  return units * m_job->granularity - m_shortfall;
}

std::int64_t Part::units_in(double slices) const {
  const auto whole = static_cast<std::int64_t>(
      std::clamp(slices, 0.0, static_cast<double>(m_job->extent + m_job->granularity)));
  return (whole + m_shortfall) / m_job->granularity;
}

std::int64_t Part::units_within(Stage stage, double limit_ms) const {
  auto tiles = static_cast<double>(m_job->extent);
  for (const Line& line : m_stages.at(static_cast<std::size_t>(stage))) {
    if (line.fixed > limit_ms) {
      return 0;
    }
    if (line.slope > 0) {
      tiles = std::min(tiles, (limit_ms - line.fixed) / (line.slope * m_tile_load));
    }
  }
  return std::min(m_most_units,
                  units_in(std::floor(tiles) * static_cast<double>(m_participant->tile)));
}

}  // namespace portune::analysis::balance
