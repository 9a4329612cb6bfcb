// Made-up jobs and devices, for the tests and the benchmark of the solver and the rebalancer.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <vector>

#include "analysis/balance/division.hpp"
#include "analysis/balance/rebalancer.hpp"
#include "core/support/dice.hpp"

namespace portune::analysis::balance::simulation {

/// Uniform in its logarithm.
inline double between(Dice& dice, double low, double high) {
  return low * std::pow(high / low, dice.unit());
}

inline std::int64_t whole_between(Dice& dice, std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(dice.below(static_cast<std::uint64_t>(high - low + 1)));
}

/// Any cost may be absent, slight or dominant.
inline Job random_job(Dice& dice, std::int64_t extent) {
  const auto bytes = [&] { return dice.chance(0.3) ? 0 : between(dice, 1e2, 1e6); };
  Job job{.extent = extent,
          .granularity = whole_between(dice, 1, 3),
          .halo = whole_between(dice, 0, 3),
          .steps = whole_between(dice, 1, 20),
          .held = {1000, 500},
          .uploaded = {bytes(), bytes()},
          .downloaded = {bytes(), bytes()}};
  for (std::int64_t left = whole_between(dice, 0, 2); left > 0; --left) {
    job.exchanges.push_back({job.halo, bytes() / 10, bytes() / 10, dice.chance(0.5)});
  }
  return job;
}

inline Machine random_machine(Dice& dice, std::size_t count, const Job& job) {
  const auto link = [&] { return Link{between(dice, 1e-3, 0.1), between(dice, 1, 30)}; };
  Machine machine{.network = {link(), link()}};
  std::uint32_t node = 0;
  while (machine.participants.size() < count) {
    node += dice.chance(0.6) ? 1U : 0U;
    const double slices = between(dice, 0.1, 1.5) * static_cast<double>(job.extent);
    machine.participants.push_back(
        {.node = node,
         .costs = {between(dice, 0.01, 3), between(dice, 0.2, 5), between(dice, 0.01, 3), link(),
                   link()},
         .tile = dice.chance(0.3) ? whole_between(dice, 2, 5) : 1,
         .memory_bytes = dice.chance(0.3) ? job.held.per_slice * slices : HUGE_VAL});
  }
  return machine;
}

/// Tries every set of participants. Infinite if the job fits none.
inline double least_over_all_sets_ms(const Job& job, const Machine& machine) {
  double least_ms = HUGE_VAL;
  Shares chosen(machine.participants.size());
  for (std::size_t set = 1; set < std::size_t{1} << chosen.size(); ++set) {
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      chosen[i] = static_cast<std::int64_t>((set >> i) & 1U);
    }
    if (const std::optional<Division> division = divide(job, machine, members_of(chosen))) {
      least_ms = std::min(least_ms, division->time_ms);
    }
  }
  return least_ms;
}

/// A device's true time for a step with so many slices.
using Curve = std::function<double(double)>;

/// Its time grows with its share to the power `elasticity`, and is `ms` for 1000 slices.
inline Curve power_curve(double ms, double elasticity = 1) {
  return [=](double slices) { return ms * std::pow(slices / 1000, elasticity); };
}

/// An iterative job on devices that were all expected to be alike, and start with equal shares.
class Rig {
 public:
  static constexpr std::int64_t slices_each = 1000;
  static constexpr std::int64_t steps = 10000;

  std::vector<Curve> curves;
  /// The standard deviation of a timing's logarithm.
  double noise = 0;
  /// How often a timing is up to ten times too long.
  double outliers = 0;

  Rig(std::vector<Curve> devices, std::uint64_t seed, MoveTerms terms = {})
      : curves(std::move(devices)),
        m_dice(seed),
        m_rebalancer({.extent = extent(), .steps = steps}, machine(),
                     Shares(curves.size(), slices_each), terms) {}

  /// Returns how many of the timings led to a move.
  int run(int timings, std::int64_t steps_left = steps) {
    int moves = 0;
    for (int i = 0; i < timings; ++i) {
      std::vector<double> step_ms = true_times_ms();
      for (double& time_ms : step_ms) {
        const double normal = std::sqrt(-2 * std::log(1 - m_dice.unit())) *
                              std::cos(2 * std::numbers::pi * m_dice.unit());
        time_ms *=
            std::exp(noise * normal) * (m_dice.chance(outliers) ? between(m_dice, 1, 10) : 1);
      }
      moves += m_rebalancer.observe(step_ms, steps_left) ? 1 : 0;
    }
    return moves;
  }

  [[nodiscard]] const Shares& shares() const { return m_rebalancer.shares(); }

  /// How much longer a step takes than with the best split, as a fraction.
  [[nodiscard]] double regret() const {
    const double present_ms = std::ranges::max(true_times_ms());
    double low_ms = 0;
    double high_ms = present_ms;
    while (high_ms - low_ms > 1e-5 * high_ms) {
      const double middle_ms = (low_ms + high_ms) / 2;
      (slices_within(middle_ms) >= extent() ? high_ms : low_ms) = middle_ms;
    }
    return present_ms / high_ms - 1;
  }

 private:
  [[nodiscard]] std::int64_t extent() const { return slices_each * std::ssize(curves); }

  [[nodiscard]] Machine machine() const {
    Machine machine;
    for (std::uint32_t node = 0; node < curves.size(); ++node) {
      machine.participants.push_back({node, {.slice_ms = 1.0 * steps / slices_each}});
    }
    return machine;
  }

  [[nodiscard]] std::vector<double> true_times_ms() const {
    std::vector<double> times_ms;
    times_ms.reserve(curves.size());
    for (std::size_t i = 0; i < curves.size(); ++i) {
      times_ms.push_back(shares()[i] > 0 ? curves[i](static_cast<double>(shares()[i])) : 0);
    }
    return times_ms;
  }

  [[nodiscard]] std::int64_t slices_within(double limit_ms) const {
    std::int64_t total = 0;
    for (const Curve& curve : curves) {
      std::int64_t low = 0;
      for (std::int64_t high = extent() + 1; high - low > 1;) {
        const std::int64_t middle = (low + high) / 2;
        (curve(static_cast<double>(middle)) <= limit_ms ? low : high) = middle;
      }
      total += low;
    }
    return total;
  }

  Dice m_dice;
  Rebalancer m_rebalancer;
};

/// Speeds up to four times apart, each with its own dependence on the share.
inline std::vector<Curve> random_curves(Dice& dice, std::size_t count) {
  std::vector<Curve> curves;
  while (curves.size() < count) {
    const double ms = between(dice, 0.5, 2);
    curves.push_back(power_curve(ms, between(dice, 0.6, 1.7)));
  }
  return curves;
}

}  // namespace portune::analysis::balance::simulation
