#include "analysis/balance/duel.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/statistics.hpp"

namespace portune::analysis::balance {
namespace {

constexpr std::size_t timings_in_turn = 3;
constexpr std::size_t most_turns = 8;
/// A side wins early if its median is below all of the other's timings. Until each has had two
/// turns, it must be so by this fraction.
constexpr double early_lead = 0.08;
constexpr double least_winning_margin = 0.01;

}  // namespace

Duel::Side Duel::turn() const {
  return timings() / timings_in_turn % 2 == 0 ? Side::holder : Side::challenger;
}

void Duel::add(double time_ms) {
  m_logs.at(static_cast<std::size_t>(turn())).push_back(std::log(time_ms));
}

bool Duel::is_challengers_first_turn() const { return timings() / timings_in_turn == 1; }

std::optional<Duel::Side> Duel::winner(bool time_is_up) const {
  const std::size_t turns = timings() / timings_in_turn;
  if (turns < 2 || timings() % timings_in_turn != 0) {
    return std::nullopt;
  }
  // Noise only adds time, so a side's slowest timings say the least.
  const auto leads = [&](const std::vector<double>& one, const std::vector<double>& other) {
    return std::ranges::min(other) - median(one) > (turns < 4 ? early_lead : 0);
  };
  const auto& [holder, challenger] = m_logs;
  // The holder may have begun in a slow spell, so it loses only after a second turn.
  if ((turns > 2 && leads(challenger, holder)) || leads(holder, challenger) ||
      turns == most_turns || time_is_up) {
    return ratio() < 1 - least_winning_margin ? Side::challenger : Side::holder;
  }
  return std::nullopt;
}

double Duel::ratio() const { return std::exp(median(m_logs[1]) - median(m_logs[0])); }

}  // namespace portune::analysis::balance
