#include "runtime/live_split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/prediction/size_scaling.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"

namespace portune::runtime {
namespace {

/// For devices that nothing is known of: so slow that every rank is worth using.
constexpr double unknown_job_ms = 1e9;

/// How the job stands to the run that was measured.
struct Proportions {
  balance::Scale scale;
  /// What that run's copies come to for each of the job's slices.
  double upload_slice_bytes = 0;
  double download_slice_bytes = 0;
  /// At least one.
  double exchanges = 1;
};

Proportions proportions_of(const Request& request, const analysis::Observation& reference,
                           const balance::Sizes& sizes) {
  const balance::Sizes& timed = reference.extent.sizes;
  // More steps mean more launches, and no more data.
  const double repeats =
      request.options.get(Option::repeats, analysis::repeats_between(timed, sizes));
  const double work = request.options.get(
      Option::work, timed == sizes ? repeats : balance::work_ratio({.sizes = timed}, sizes, {}));
  const auto count_of = [&](std::string_view name) {
    return value_of(reference.counters, name).value_or(0);
  };
  const double launches = std::max(1.0, count_of(counted::launches)) * repeats;
  const bool shares = request.halo > 0 || request.options.get(Option::reduced_bytes, 0) > 0;
  const double per_slice = work / repeats / static_cast<double>(request.extent);
  return {.scale = {request.extent, work, repeats},
          .upload_slice_bytes = count_of(counted::upload) * per_slice,
          .download_slice_bytes = count_of(counted::download) * per_slice,
          .exchanges = shares ? std::clamp(std::round(launches), 1.0, 1e15) : 1};
}

balance::Job job_of(const Request& request, const Proportions& usual) {
  const auto get = [&](Option option, double fallback = 0) {
    return request.options.get(option, fallback);
  };
  const double slice_bytes =
      get(Option::slice_bytes, std::max(usual.upload_slice_bytes, usual.download_slice_bytes));
  balance::Job job{.extent = request.extent,
                   .granularity = request.granularity,
                   .halo = request.halo,
                   .steps = static_cast<std::int64_t>(get(Option::exchanges, usual.exchanges)),
                   .held = {slice_bytes, get(Option::whole_bytes)},
                   .uploaded = {get(Option::upload_slice_bytes, usual.upload_slice_bytes),
                                get(Option::upload_whole_bytes)},
                   .downloaded = {get(Option::download_slice_bytes, usual.download_slice_bytes),
                                  get(Option::download_whole_bytes)}};
  const balance::Exchange exchange{
      .halo = request.halo,
      // What a job puts out is what its steps hand on.
      .halo_slice_bytes = get(Option::halo_bytes, usual.download_slice_bytes),
      .reduced_bytes = get(Option::reduced_bytes),
      .overlaps = get(Option::overlap) > 0,
      .reduces_in_tree = get(Option::reduce_in_tree, 1) > 0};
  if (exchange.halo > 0 || exchange.reduced_bytes > 0) {
    job.exchanges.push_back(exchange);
  }
  return job;
}

balance::Link link_of(const Options& options, Option latency, Option bandwidth,
                      const balance::Link& usual) {
  return {options.get(latency, usual.latency_ms), options.get(bandwidth, usual.bandwidth_gb_s)};
}

/// `costs` has those of each distinct name.
balance::Machine machine_of(const Request& request,
                            const std::map<std::string, balance::Costs>& costs) {
  balance::Machine machine{
      .network = {link_of(request.options, Option::local_latency_ms, Option::local_bandwidth_gb_s,
                          balance::usual_network.within_node),
                  link_of(request.options, Option::latency_ms, Option::bandwidth_gb_s,
                          balance::usual_network.between_nodes)}};
  for (const auto& [device, options] : request.ranks) {
    const auto rank = static_cast<double>(machine.participants.size());
    balance::Costs own = costs.at(device);
    own.slice_ms *= options.get(Option::slowdown, 1);
    own.sync_ms = options.get(Option::sync_ms, 0);
    own.upload = link_of(options, Option::copy_latency_ms, Option::upload_gb_s, own.upload);
    own.download = link_of(options, Option::copy_latency_ms, Option::download_gb_s, own.download);
    machine.participants.push_back(
        {.node = static_cast<std::uint32_t>(options.get(Option::node, rank)),
         .costs = own,
         .tile = static_cast<std::int64_t>(options.get(Option::tile, 1)),
         .memory_bytes = options.get(Option::memory_bytes, HUGE_VAL)});
  }
  return machine;
}

}  // namespace

LiveSplit::Setting LiveSplit::setting_of(const Knowledge* knowledge, const Request& request) {
  if (request.ranks.empty()) {
    throw InputError("the job has no ranks");
  }
  std::set<std::string> distinct;
  for (const RankRequest& rank : request.ranks) {
    distinct.insert(rank.device);
  }
  const std::vector<std::string> devices(distinct.begin(), distinct.end());
  DeviceCosts costs{std::vector<balance::Costs>(
      devices.size(), {.slice_ms = unknown_job_ms / static_cast<double>(request.extent)})};
  Proportions proportions;
  if (knowledge != nullptr) {
    const balance::Sizes sizes = resized(knowledge->latest_sizes(), request.sizes);
    const analysis::Observation reference = knowledge->reference(sizes);
    proportions = proportions_of(request, reference, sizes);
    costs = knowledge->costs(devices, reference, sizes, proportions.scale);
  }
  std::map<std::string, balance::Costs> by_name;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    by_name[devices[i]] = costs.each[i];
  }
  return {job_of(request, proportions), machine_of(request, by_name), costs.warnings};
}

LiveSplit::LiveSplit(const Knowledge* knowledge, const Request& request)
    : LiveSplit(setting_of(knowledge, request), request) {
  if (knowledge == nullptr) {
    m_first.estimate.time_ms = unmeasured;
  }
}

LiveSplit::LiveSplit(const Setting& setting, const Request& request)
    : m_warnings(fmt::format("{}", fmt::join(setting.warnings, "\n"))),
      m_first(balance::best_split(setting.job, setting.machine)),
      m_rebalancer(setting.job, setting.machine, m_first.shares,
                   {.fixed_ms = request.options.get(Option::move_ms, 0)}) {}

std::string_view LiveSplit::reason(std::size_t rank) const {
  if (counts()[rank] > 0) {
    return "";
  }
  return m_first.shares[rank] > 0 ? "by the timings, the job is quicker without it"
                                  : to_text(m_first.omissions[rank]);
}

bool LiveSplit::rebalance(std::span<const double> step_ms, std::int64_t steps_left) {
  constexpr double shortest_ms = 1e-9;
  constexpr double longest_ms = 1e12;
  for (std::size_t rank = 0; rank < step_ms.size(); ++rank) {
    const bool is_a_time = step_ms[rank] >= shortest_ms && step_ms[rank] <= longest_ms;
    if (counts()[rank] > 0 && !is_a_time) {
      throw InputError(
          fmt::format("rank {} has slices, so its time must be from {:g} to {:g} ms, not {}", rank,
                      shortest_ms, longest_ms, step_ms[rank]));
    }
  }
  return m_rebalancer.observe(step_ms, steps_left);
}

}  // namespace portune::runtime
