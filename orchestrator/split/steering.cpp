#include "orchestrator/split/steering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/balance/estimate.hpp"
#include "orchestrator/split/crowding.hpp"

namespace portune::orchestrator {
namespace {

/// A checkpoint takes some tenths of a millisecond, and shorter stretches are mostly noise.
constexpr double least_stretch_ms = 10;
/// The stride doubles after so many checkpoints without a move, up to a fraction of the job.
constexpr int looks_for_each_stride = 4;
constexpr std::int64_t fewest_looks = 100;
/// Of a device's copy of its own buffers, until a move has been timed.
constexpr balance::Link shifting{1, 5};

std::int64_t stride_for(double step_ms) {
  return std::max<std::int64_t>(1, std::llround(least_stretch_ms / step_ms));
}

Shift shift_at(const Checkpoint& checkpoint, const Split& after, std::span<const double> step_ms) {
  const auto slowest = std::ranges::max_element(step_ms);
  double others_ms = -*slowest;
  double others = -1;
  for (std::size_t i = 0; i < step_ms.size(); ++i) {
    others_ms += step_ms[i];
    others += checkpoint.split[i] > 0 ? 1 : 0;
  }
  return {checkpoint.step, checkpoint.split, after,
          static_cast<std::size_t>(slowest - step_ms.begin()),
          others > 0 ? *slowest * others / others_ms : 1};
}

}  // namespace

Steering::Steering(const balance::Job& job, const balance::Machine& machine, const Split& split,
                   std::vector<double> margins, bool keeps_parts)
    : m_rebalancer(job, with_margins(machine, margins), split,
                   {shifting.time_ms(job.held.bytes(std::ranges::max(split))), keeps_parts}),
      m_margins(std::move(margins)),
      m_steps(job.steps),
      m_least_stride(
          stride_for(estimate(job, machine, split).time_ms / static_cast<double>(job.steps))) {}

Course Steering::steer(const Checkpoint& checkpoint) {
  const auto steps = static_cast<double>(checkpoint.step - checkpoint.first_step);
  std::vector<double> step_ms;
  std::vector<double> with_margin_ms;
  double moving_ms = 0;
  for (std::size_t i = 0; i < checkpoint.parts.size(); ++i) {
    // The rebalancer takes logarithms.
    const double least_ms = checkpoint.split[i] > 0 ? 1e-6 : 0;
    const worker::PartTimes& times = checkpoint.parts[i];
    step_ms.push_back(std::max((times.computing + times.exchanging).count() / steps, least_ms));
    with_margin_ms.push_back(step_ms.back() * m_margins[i]);
    moving_ms = std::max(moving_ms, times.moving.count());
  }
  if (m_looks == 0 && !m_shifts.empty()) {
    m_rebalancer.set_fixed_move_ms(moving_ms);
  }
  ++m_looks;
  m_least_stride = stride_for(std::ranges::max(step_ms));
  if (m_rebalancer.observe(with_margin_ms, m_steps - checkpoint.step)) {
    m_shifts.push_back(shift_at(checkpoint, m_rebalancer.shares(), step_ms));
    m_looks = 0;
  }
  const std::int64_t stride = m_least_stride << std::min(m_looks / looks_for_each_stride, 20);
  return {m_rebalancer.shares(),
          std::max(m_least_stride, std::min(stride, m_steps / fewest_looks))};
}

}  // namespace portune::orchestrator
