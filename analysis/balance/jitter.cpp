#include "analysis/balance/jitter.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/balance/part.hpp"

namespace portune::analysis::balance {
namespace {

constexpr std::size_t fewest_steps_in_a_row = 4;
constexpr std::size_t fewest_steps_for_margins = 24;
constexpr std::size_t most_steps_remembered = 512;
/// Rarer events are seen too seldom to go by.
constexpr double least_tail = 0.1;
/// A part that is out by more has changed its speed, which is no jitter.
constexpr double widest_margin = 1.5;

double fraction_of(const Shares& shares, std::size_t member) {
  return static_cast<double>(shares[member]) /
         static_cast<double>(std::reduce(shares.begin(), shares.end()));
}

}  // namespace

void Jitter::add(const Shares& shares, std::span<const std::vector<double>> steps_ms) {
  const Members members = members_of(shares);
  const std::size_t steps = steps_ms[members.front()].size();
  if (steps < fewest_steps_in_a_row ||
      std::ranges::any_of(members, [&](std::size_t i) { return steps_ms[i].size() != steps; })) {
    return;
  }
  std::vector<double> means_ms(shares.size());
  std::vector<double> common(steps);
  for (const std::size_t i : members) {
    means_ms[i] = std::reduce(steps_ms[i].begin(), steps_ms[i].end()) / static_cast<double>(steps);
    const double weight = fraction_of(shares, i) / means_ms[i];
    for (std::size_t step = 0; step < steps; ++step) {
      common[step] += weight * steps_ms[i][step];
    }
  }
  for (const std::size_t i : members) {
    for (std::size_t step = 0; step < steps; ++step) {
      m_lateness[i].push_back(steps_ms[i][step] / means_ms[i] / common[step]);
    }
    while (m_lateness[i].size() > most_steps_remembered) {
      m_lateness[i].pop_front();
    }
  }
}

std::vector<double> Jitter::margins(const Shares& shares) const {
  std::vector<double> margins(shares.size(), 1);
  for (const std::size_t i : members_of(shares)) {
    std::vector<double> seen(m_lateness[i].begin(), m_lateness[i].end());
    if (seen.size() < fewest_steps_for_margins) {
      return std::vector<double>(shares.size(), 1);
    }
    const double tail = std::clamp(fraction_of(shares, i), least_tail, 1 - least_tail);
    const auto at =
        seen.begin() + static_cast<std::ptrdiff_t>((1 - tail) * static_cast<double>(seen.size()));
    std::ranges::nth_element(seen, at);
    margins[i] = std::clamp(*at, 1 / widest_margin, widest_margin);
  }
  return margins;
}

}  // namespace portune::analysis::balance
