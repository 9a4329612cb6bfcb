#include "analysis/balance/costs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/history.hpp"
#include "core/counters/attributes.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"

namespace portune::analysis::balance {
namespace {

/// For a device that was not probed. GPUs take about 0.01 ms, and CPU runtimes up to 0.1 ms.
constexpr double usual_launch_ms = 0.02;
constexpr double longest_launch_ms = 0.1;
/// A time that seems to be all overhead must still grow with the share.
constexpr double most_fixed_fraction = 0.9;

std::optional<double> attribute_ms(std::span<const Counter> attributes, std::string_view name) {
  const std::optional<double> microseconds = value_of(attributes, name);
  return microseconds ? std::optional(*microseconds / 1000) : std::nullopt;
}

double empty_kernel_ms(std::span<const Counter> attributes) {
  return attribute_ms(attributes, attribute::launch_time).value_or(0);
}

double launches_in(std::span<const Counter> counters) {
  return std::max(1.0, value_of(counters, counted::launches).value_or(1));
}

/// By the probe, or else by how long the run's own copies took.
Link host_link(const Measurement& alone, std::span<const Counter> attributes,
               std::string_view bandwidth) {
  Link link{attribute_ms(attributes, attribute::transfer_latency).value_or(usual_launch_ms)};
  const double bytes = value_of(alone.counters, counted::upload).value_or(0) +
                       value_of(alone.counters, counted::download).value_or(0);
  if (const double probed = value_of(attributes, bandwidth).value_or(0); probed > 0) {
    link.bandwidth_gb_s = probed;
  } else if (bytes > 0 && alone.transfer_ms > 0) {
    link.bandwidth_gb_s = 1e-6 * bytes / alone.transfer_ms;
  }
  return link;
}

/// `alone.wall_ms` may be unmeasured. `fixed_ms` is the part of its time that is no work.
Costs scaled_costs(const Measurement& alone, double fixed_ms, std::span<const Counter> attributes,
                   const Scale& scale) {
  fixed_ms = std::min(fixed_ms, most_fixed_fraction * alone.time_ms);
  const double launches = launches_in(alone.counters);
  const std::optional<double> latency_ms = attribute_ms(attributes, attribute::launch_latency);
  // The probe's latency holds the empty kernel's own time, which is in `alone.time_ms` already.
  const double wall_ms =
      std::isnan(alone.wall_ms)
          ? alone.time_ms + launches * (latency_ms ? *latency_ms - empty_kernel_ms(attributes)
                                                   : usual_launch_ms)
          : alone.wall_ms;
  const double outside_ms = std::max(wall_ms - alone.time_ms, 0.0);
  // What launching cannot explain is the host's own work on the slices.
  const double launch_ms =
      std::min(outside_ms, launches * std::max(latency_ms.value_or(0), longest_launch_ms));
  const double work_ms = alone.time_ms - fixed_ms + outside_ms - launch_ms;
  return {.fixed_ms = fixed_ms * scale.launches,
          .slice_ms = work_ms * scale.work / static_cast<double>(scale.extent),
          .launch_ms = launch_ms * scale.launches,
          .upload = host_link(alone, attributes, attribute::upload_bandwidth),
          .download = host_link(alone, attributes, attribute::download_bandwidth)};
}

}  // namespace

double work_ratio(const ProblemRecord& timed, const Sizes& sizes, const std::optional<Work>& work) {
  if (work && timed.work && work->amount > 0 && timed.work->amount > 0) {
    return work->amount / timed.work->amount;
  }
  double ratio = 1;
  for (const auto& [name, value] : sizes) {
    const auto found = timed.sizes.find(name);
    if (found != timed.sizes.end() && found->second > 0 && value > 0) {
      ratio *= static_cast<double>(value) / static_cast<double>(found->second);
    }
  }
  return ratio;
}

Costs costs_of(const Measurement& alone, std::span<const Counter> attributes, const Scale& scale) {
  return scaled_costs(alone, launches_in(alone.counters) * empty_kernel_ms(attributes), attributes,
                      scale);
}

Costs costs_of(const Run& run, Row row, const Scale& scale) {
  return costs_of(CumulativeResults(run, run.problem(row)).at(row),
                  run.attributes_of(run.class_of(run.device(row))), scale);
}

Costs costs_of(const Forecast& forecast, const Observation& measured,
               std::span<const Counter> attributes, const Scale& scale) {
  const Counter launches{.name = std::string(counted::launches),
                         .value = launches_in(measured.counters) * scale.launches};
  return scaled_costs({.time_ms = forecast.time_ms, .counters = {launches}}, forecast.overhead_ms,
                      attributes, {.extent = scale.extent});
}

ProblemId tuned_version(const Run& run, std::string_view name, const Sizes& sizes) {
  for (auto session = run.sessions().rbegin(); session != run.sessions().rend(); ++session) {
    const ProblemRecord& problem = run.problems()[session->problem];
    if (problem.name == name && problem.sizes == sizes) {
      return session->problem;
    }
  }
  if (const std::optional<ProblemId> current = current_version(run, name)) {
    return *current;
  }
  std::string known;
  for (const ProblemId current : current_versions(run)) {
    known += "\n  " + run.problems()[current].name;
  }
  throw InputError(fmt::format("there are no results for '{}'{}{}", name,
                               known.empty() ? "" : ", only for:", known));
}

}  // namespace portune::analysis::balance
