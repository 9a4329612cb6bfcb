#include "analysis/prediction/pace.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <vector>

#include "analysis/prediction/summaries.hpp"
#include "analysis/prediction/traits.hpp"
#include "core/counters/attributes.hpp"
#include "core/results/imported.hpp"
#include "core/support/statistics.hpp"

namespace portune::analysis {
namespace {

/// Between what drivers for GPUs and for CPUs take.
constexpr double unprobed_launch_ms = 0.01;
/// A launch does at least this share of work, however short it is.
constexpr double least_work_share = 0.2;

constexpr std::size_t least_idle_kernels = 3;

/// What one of something takes, at a probed rate of so many in a nanosecond; 0 if there is none.
double ms_for_one(std::span<const Counter> attributes, std::string_view rate) {
  const double per_ns = value_of(attributes, rate).value_or(0);
  return per_ns > 0 ? 1e-6 / per_ns : 0;
}

}  // namespace

Pace::Pace(std::span<const Counter> attributes, std::span<const Observation* const> measured)
    : m_launch_ms(value_of(attributes, attribute::launch_time).value_or(0) / 1e3),
      m_knows_launch(m_launch_ms > 0),
      m_byte_ms(ms_for_one(attributes, attribute::global_bandwidth)),
      m_operation_ms(ms_for_one(attributes, attribute::fp32_rate)) {
  if (!m_knows_launch) {
    m_launch_ms = unprobed_launch_ms;
  }
  for (const Observation* observation : measured) {
    m_launch_ms = std::min(
        m_launch_ms, (1 - least_work_share) * observation->time_ms / launches_of(*observation));
  }
  learn_rates(measured);
  learn_launch(measured);
  learn_growing_counters(measured);
}

/// Tries each balance of bytes against operations, and keeps the one with the least absolute error.
void Pace::learn_rates(std::span<const Observation* const> measured) {
  constexpr int octaves = 8;
  double least_error = std::numeric_limits<double>::infinity();
  for (int step = 0; step <= 2 * octaves; ++step) {
    // From the middle outwards, so that data which cannot tell leave the two in balance.
    const double bytes_per_operation = std::exp2(step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    std::vector<double> log_byte_ms;
    for (const Observation* observation : measured) {
      const Work work = observation->extent.work.value_or(Work{});
      const double bytes = work.bytes + bytes_per_operation * work.operations;
      const double overhead_ms = launches_of(*observation) * m_launch_ms;
      if (bytes > 0 && observation->time_ms > 3 * overhead_ms) {
        log_byte_ms.push_back(std::log((observation->time_ms - overhead_ms) / bytes));
      }
    }
    if (log_byte_ms.empty()) {
      return;
    }
    const double middle = median(log_byte_ms);
    double error = 0;
    for (const double value : log_byte_ms) {
      error += std::abs(value - middle);
    }
    if (error < least_error - 1e-9) {
      least_error = error;
      m_byte_ms = std::exp(middle);
      m_operation_ms = m_byte_ms * bytes_per_operation;
    }
  }
}

/// A real kernel with next to nothing to do tells the overhead better than the probe's empty one.
void Pace::learn_launch(std::span<const Observation* const> measured) {
  std::vector<double> launch_ms;
  for (const Observation* observation : measured) {
    const std::optional<double> work_ms = usual_ms(observation->extent);
    const double launches = launches_of(*observation);
    if (work_ms && *work_ms < std::min(observation->time_ms / 2, launches * m_launch_ms)) {
      launch_ms.push_back((observation->time_ms - *work_ms) / launches);
    }
  }
  if (launch_ms.size() >= least_idle_kernels) {
    m_launch_ms = median(launch_ms);
    m_knows_launch = true;
  }
}

void Pace::learn_growing_counters(std::span<const Observation* const> measured) {
  std::map<std::string, std::pair<std::vector<double>, std::vector<double>>> logs;
  for (const Observation* observation : measured) {
    for (const Counter& counter : observation->counters) {
      if (is_imported(observation->device) && counter.value > 0) {
        logs[counter.name].first.push_back(std::log(observation->time_ms));
        logs[counter.name].second.push_back(std::log(counter.value));
      }
    }
  }
  for (const auto& [name, points] : logs) {
    if (fit_line(points.first, points.second).slope > 0.5) {
      m_growing.insert(name);
    }
  }
}

std::optional<double> Pace::usual_ms(const Extent& extent) const {
  const Work work = extent.work.value_or(Work{});
  const double time_ms = work.bytes * m_byte_ms + work.operations * m_operation_ms;
  return time_ms > 0 ? std::optional(time_ms) : std::nullopt;
}

double Pace::growth(const Extent& from, const Extent& to) const {
  if (usual_ms(from) && usual_ms(to)) {
    return *usual_ms(to) / *usual_ms(from);
  }
  if (from.work && to.work && from.work->amount > 0 && to.work->amount > 0) {
    return to.work->amount / from.work->amount;
  }
  if (from.buffer_bytes > 0 && to.buffer_bytes > 0 && from.buffer_bytes != to.buffer_bytes) {
    return to.buffer_bytes / from.buffer_bytes;
  }
  double product = 1;
  for (const auto& [name, size] : from.sizes) {
    if (const auto other = to.sizes.find(name); other != to.sizes.end()) {
      product *= static_cast<double>(std::max<std::int64_t>(other->second, 1)) /
                 static_cast<double>(std::max<std::int64_t>(size, 1));
    }
  }
  return product;
}

bool Pace::grows(const Counter& counter) const {
  return is_total(counter) || m_growing.contains(counter.name);
}

}  // namespace portune::analysis
