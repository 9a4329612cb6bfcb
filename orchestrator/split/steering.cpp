#include "orchestrator/split/steering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/balance/challenger.hpp"
#include "analysis/balance/crowding.hpp"
#include "core/support/statistics.hpp"
#include "portune/launch.hpp"

namespace portune::orchestrator {
namespace {

/// A checkpoint takes some tenths of a millisecond, and shorter stretches are mostly noise.
constexpr double least_stretch_ms = 10;
/// The stride doubles after so many checkpoints without a move, up to a fraction of the job or to
/// the quiet stretch, whichever is longer.
constexpr std::size_t looks_for_each_stride = 4;
constexpr std::int64_t fewest_looks = 100;
constexpr double quiet_stretch_ms = 80;
/// Of a device's copy of its own buffers, until a move has been timed.
constexpr balance::Link shifting{1, 5};
/// A move is taken to cost so many times its copying. It also leaves caches cold, and a gain that a
/// few checkpoints show seldom lasts for the whole job.
constexpr double move_surcharge = 3;
/// So many checkpoints give the parts' times a chance to even out, and say what a step takes.
constexpr std::size_t looks_before_tryout = 6;
/// A tryout is held if what it hopes to gain is this many times what its first turn may cost.
constexpr double tryout_odds = 4;
constexpr double least_hope = 0.02;
/// A turn is three strides and a move. The challenger's first may be begun three times.
constexpr std::int64_t strides_in_turn = 4;
constexpr std::int64_t strides_until_verdict = 4 * strides_in_turn;
/// A verdict holds for the rest of the job, so a long job takes longer timings for it. Even so, a
/// tryout of 32 strides is about 1% of the job.
constexpr std::int64_t most_strides_in_job = 3000;
/// Once a step's time has changed by this factor, earlier tryouts say nothing.
constexpr double telling_change = 1.3;

using balance::Duel;

balance::Rebalancer rebalancer_for(const balance::Job& job, const balance::Machine& machine,
                                   const Split& split, bool keeps_parts) {
  return {
      job,
      machine,
      split,
      {move_surcharge * shifting.time_ms(job.held.bytes(std::ranges::max(split))), keeps_parts}};
}

/// `time_of` is given each part's times. The rebalancer takes logarithms, so none at work gets 0.
std::vector<double> per_step_ms(const Checkpoint& checkpoint, auto time_of) {
  const auto steps = static_cast<double>(checkpoint.step - checkpoint.first_step);
  std::vector<double> times_ms(checkpoint.split.size());
  for (const std::size_t i : balance::members_of(checkpoint.split)) {
    times_ms[i] = std::max(time_of(checkpoint.parts[i]).count() / steps, 1e-6);
  }
  return times_ms;
}

std::vector<double> busy_step_ms(const Checkpoint& checkpoint) {
  return per_step_ms(checkpoint, [](const worker::PartTimes& times) {
    return times.computing + times.exchanging;
  });
}

double wall_step_ms(const Checkpoint& checkpoint) {
  return std::ranges::max(per_step_ms(checkpoint, [](const worker::PartTimes& times) {
    return times.computing + times.exchanging + times.waiting;
  }));
}

std::int64_t stride_for(double step_ms, double stretch_ms = least_stretch_ms) {
  return std::max<std::int64_t>(1, std::llround(stretch_ms / step_ms));
}

/// By the times that the rebalancer went by, which those of one checkpoint may contradict.
Shift shift_at(const Checkpoint& checkpoint, const balance::Job& job,
               const balance::Rebalancer& rebalancer) {
  const balance::Members members = balance::members_of(checkpoint.split);
  const balance::Estimate timed = estimate(job, rebalancer.machine(), checkpoint.split);
  const auto time_ms = [&](std::size_t part) { return timed.parts[part].compute_ms; };
  const std::size_t laggard = std::ranges::max(members, {}, time_ms);
  double others_ms = 0;
  for (const std::size_t part : members) {
    others_ms += part == laggard ? 0 : time_ms(part) / static_cast<double>(members.size() - 1);
  }
  return {checkpoint.step, checkpoint.split, rebalancer.shares(), laggard,
          others_ms > 0 ? time_ms(laggard) / others_ms : 1};
}

}  // namespace

Steering::Steering(const balance::Job& job, const balance::Machine& machine, const Split& split,
                   bool keeps_parts)
    : m_job(job),
      m_network(machine.network),
      m_keeps_parts(keeps_parts),
      m_needs_tryouts(has_tenants(machine)),
      m_rebalancer(rebalancer_for(job, machine, split, keeps_parts || m_needs_tryouts)),
      m_jitter(split.size()),
      m_least_stride(
          stride_for(estimate(job, machine, split).time_ms / static_cast<double>(job.steps))) {
  m_job.uploaded = m_job.downloaded = {};
}

Course Steering::steer(const Checkpoint& checkpoint) {
  if (m_has_moved) {
    // Parts end a move at different times and with cold caches, so these steps tell nothing.
    m_rebalancer.set_fixed_move_ms(
        move_surcharge *
        std::ranges::max(checkpoint.parts, {}, &worker::PartTimes::moving).moving.count());
  } else if (m_challenge) {
    referee(checkpoint, *m_challenge);
  } else {
    even_out(checkpoint);
  }
  const Split& split = wanted_split();
  m_has_moved = split != checkpoint.split;
  if (m_has_moved) {
    m_looks = 0;
    return {split, groups_for(m_least_stride, 4)};
  }
  if (m_challenge) {
    m_looks = 0;
    return {split, m_challenge->stride};
  }
  const std::int64_t stride = m_least_stride
                              << std::min<std::size_t>(m_looks / looks_for_each_stride, 20);
  const std::int64_t quiet_stride = stride_for(wall_step_ms(checkpoint), quiet_stretch_ms);
  return {split, std::min(stride, std::max(quiet_stride, m_job.steps / fewest_looks))};
}

void Steering::even_out(const Checkpoint& checkpoint) {
  ++m_looks;
  m_least_stride = stride_for(m_walls_ms.emplace_back(wall_step_ms(checkpoint)));
  m_jitter.add(checkpoint.split, checkpoint.steps_ms);
  m_rebalancer.set_margins(m_jitter.margins(checkpoint.split));
  const std::int64_t steps_left = m_job.steps - checkpoint.step;
  if (m_rebalancer.observe(busy_step_ms(checkpoint), steps_left)) {
    m_shifts.push_back(shift_at(checkpoint, m_job, m_rebalancer));
  } else if (!m_keeps_parts && m_looks > 2 && m_walls_ms.size() >= looks_before_tryout) {
    consider_challenge(steps_left);
  }
}

void Steering::consider_challenge(std::int64_t steps_left) {
  const double step_ms = median(std::span(m_walls_ms).last(std::min(m_looks, looks_before_tryout)));
  if (std::max(step_ms / m_tried_against_ms, m_tried_against_ms / step_ms) > telling_change) {
    m_tried.clear();
  }
  const Split& split = m_rebalancer.shares();
  const auto steps = static_cast<double>(m_job.steps);
  const std::optional<balance::Division> hope =
      next_challenger(m_job, m_rebalancer.machine(), split, m_tried,
                      step_ms * steps * (1 - least_hope), m_needs_tryouts);
  if (!hope) {
    return;
  }
  const std::int64_t stride = std::max(m_least_stride, steps_left / most_strides_in_job);
  // At worst, no part gains by another's leaving.
  const double loss_ms =
      estimate(m_job, m_rebalancer.machine(), hope->shares).time_ms / steps - step_ms;
  const double risk_ms = 2 * m_rebalancer.move_ms(hope->shares) +
                         std::max(loss_ms, 0.0) * static_cast<double>(3 * stride);
  if ((step_ms - hope->time_ms / steps) *
          static_cast<double>(steps_left - strides_until_verdict * stride) >
      tryout_odds * risk_ms) {
    balance::Machine timed = m_rebalancer.machine();
    timed.network = m_network;
    m_challenge = {rebalancer_for(m_job, timed, hope->shares, true), stride};
    m_tried.insert({balance::members_of(split), balance::members_of(hope->shares)});
    m_tried_against_ms = step_ms;
  }
}

void Steering::referee(const Checkpoint& checkpoint, Challenge& challenge) {
  const std::int64_t steps_left = m_job.steps - checkpoint.step;
  if (challenge.duel.is_challengers_first_turn() && challenge.corrections_left > 0 &&
      challenge.rival.observe(busy_step_ms(checkpoint), steps_left)) {
    --challenge.corrections_left;
    challenge.duel.forget_challenger();
    return;
  }
  challenge.duel.add(wall_step_ms(checkpoint));
  // The job must not end on a split that was only being tried.
  const std::optional<Duel::Side> winner =
      challenge.duel.winner(steps_left < 2 * strides_in_turn * challenge.stride);
  if (!winner) {
    return;
  }
  const bool is_kept = winner == Duel::Side::challenger;
  m_tryouts.push_back({checkpoint.step, challenge.rival.shares(), challenge.duel.ratio(), is_kept});
  if (is_kept) {
    m_needs_tryouts = true;
    m_rebalancer = std::move(challenge.rival);
    m_jitter = balance::Jitter(checkpoint.split.size());
    m_tried_against_ms *= challenge.duel.ratio();
  }
  m_walls_ms.clear();
  m_challenge.reset();
}

const Split& Steering::wanted_split() const {
  return m_challenge && m_challenge->duel.turn() == Duel::Side::challenger
             ? m_challenge->rival.shares()
             : m_rebalancer.shares();
}

}  // namespace portune::orchestrator
