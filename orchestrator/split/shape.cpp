#include "orchestrator/split/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/counters/launch_counter_names.hpp"
#include "worker/executor/slices.hpp"

namespace portune::orchestrator {
namespace {

double slice_bytes(const Buffer& buffer, std::int64_t extent) {
  return static_cast<double>(worker::bytes_of(buffer, extent, 1));
}

/// What it holds beyond `common_halo` does not shrink with a part.
void add_buffer(balance::Volume& volume, const Buffer& buffer, std::int64_t extent,
                std::int64_t common_halo) {
  if (buffer.distribution == Distribution::partitioned) {
    const auto beyond = std::clamp<std::int64_t>(2 * (buffer.halo - common_halo), 0, extent - 1);
    volume.per_slice += slice_bytes(buffer, extent);
    volume.whole += slice_bytes(buffer, extent) * static_cast<double>(beyond);
  } else {
    volume.whole += static_cast<double>(worker::bytes_of(buffer));
  }
}

std::optional<balance::Tenancy> tenancy_of(const PlannedDevice& device,
                                           std::span<const SquadMember> members) {
  if (!device.placed.info.is_cpu()) {
    return std::nullopt;
  }
  const auto cores_of = [](const PlannedDevice& part) {
    return std::max<double>(part.placed.info.device_class.compute_units, 1);
  };
  balance::Tenancy tenancy{.cores = cores_of(device), .rival_cores = -cores_of(device)};
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const PlannedDevice& other = members[i].device;
        other.placed.info.is_cpu() && other.host == device.host) {
      tenancy.processor = i;
      tenancy.rival_cores += cores_of(other);
    }
  }
  return tenancy.rival_cores > 0 ? std::optional(tenancy) : std::nullopt;
}

balance::Exchange exchange_after(const Phase& phase, const worker::Outline& outline) {
  balance::Exchange exchange;
  double halo_bytes = 0;
  for (const BufferId id : phase.shares) {
    const Buffer& buffer = outline.buffers.at(id);
    if (worker::is_reduced(buffer)) {
      exchange.reduced_bytes += static_cast<double>(worker::bytes_of(buffer));
    } else if (buffer.distribution == Distribution::partitioned) {
      exchange.halo = std::max(exchange.halo, buffer.halo);
      halo_bytes += slice_bytes(buffer, outline.extent) * static_cast<double>(buffer.halo);
    }
  }
  exchange.halo_slice_bytes =
      exchange.halo > 0 ? halo_bytes / static_cast<double>(exchange.halo) : 0;
  return exchange;
}

}  // namespace

balance::Job job_of(const worker::Outline& outline, bool resident) {
  balance::Job job{.extent = outline.extent, .steps = outline.plan.steps};
  // No neighbour sends an input's halo, so that may be wider than a part.
  for (const Buffer& buffer : outline.buffers) {
    if (buffer.distribution == Distribution::partitioned && buffer.access != Access::read_only) {
      job.halo = std::max(job.halo, buffer.halo);
    }
  }
  for (BufferId id = 0; id < outline.buffers.size(); ++id) {
    const Buffer& buffer = outline.buffers[id];
    add_buffer(job.held, buffer, job.extent, job.halo);
    if (!resident && buffer.access != Access::write_only) {
      add_buffer(job.uploaded, buffer, job.extent, job.halo);
    }
    if (!resident && std::ranges::count(outline.outputs, id) > 0) {
      add_buffer(job.downloaded, buffer, job.extent, buffer.halo);
    }
  }
  for (const Phase& phase : outline.plan.phases) {
    if (!phase.shares.empty()) {
      job.exchanges.push_back(exchange_after(phase, outline));
    }
  }
  return job;
}

balance::Job overlapped(balance::Job job, const worker::Outline& outline) {
  auto exchange = job.exchanges.begin();
  for (const Phase& phase : outline.plan.phases) {
    if (!phase.shares.empty()) {
      exchange->overlaps = can_overlap(outline, phase);
      ++exchange;
    }
  }
  return job;
}

balance::Machine machine_of(std::span<const SquadMember> members, const balance::Job& job) {
  balance::Machine machine;
  for (const SquadMember& member : members) {
    balance::Participant& participant = machine.participants.emplace_back();
    participant.node = member.device.rank;
    participant.tile = member.outline.granularity;
    participant.tenancy = tenancy_of(member.device, members);
    // Through the slices, since a limit on one allocation may be the tighter.
    if (const std::int64_t most = most_share(member); most < job.extent) {
      participant.memory_bytes = most > 0 ? job.held.bytes(most) : 0;
    }
  }
  return machine;
}

std::int64_t least_share(const balance::Job& job) {
  return std::clamp<std::int64_t>(job.halo, 1, job.extent);
}

std::int64_t most_share(const SquadMember& member) {
  return worker::most_slices(member.outline, member.device.placed.info.limits);
}

double launches_of(const worker::Outline& outline) {
  const double each_step = std::accumulate(outline.launches.begin(), outline.launches.end(), 0.0);
  return std::max(1.0, each_step) * static_cast<double>(outline.plan.steps);
}

Counter launch_counter(double launches) {
  return {.name = std::string(counted::launches), .value = launches};
}

balance::Shares shares_by_weight(std::span<const double> weights, std::int64_t extent) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  balance::Shares shares;
  double so_far = 0;
  std::int64_t begin = 0;
  for (const double weight : weights) {
    so_far += weight;
    const std::int64_t end = std::llround(so_far / total * static_cast<double>(extent));
    shares.push_back(end - begin);
    begin = end;
  }
  return shares;
}

}  // namespace portune::orchestrator
