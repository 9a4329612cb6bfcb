#include "analysis/balance/division.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "analysis/balance/crowding.hpp"
#include "portune/launch.hpp"

namespace portune::analysis::balance {
namespace {

/// The search ends once it can gain no more than this fraction.
constexpr double division_tolerance = 1e-4;
/// Enough to reach that, unless opening and loop trade at par, and then any choice is as good.
constexpr int most_trades = 32;
/// Enough to exhaust a double.
constexpr std::size_t most_halvings = 100;

/// For each part.
using Units = std::vector<std::int64_t>;

/// Finds the least sum of the longest opening and the longest loop. Either alone yields to
/// bisection, so it bounds the opening, minimises the loop, and searches over the bound.
class Divider {
 public:
  struct Trade {
    Units units;
    double opening_ms = 0;
    double loop_ms = 0;

    [[nodiscard]] double time_ms() const { return opening_ms + loop_ms; }
  };

  Divider(std::vector<Part> parts, std::int64_t total) : m_parts(std::move(parts)), m_total(total) {
    for (const Part& part : m_parts) {
      m_fewest.push_back(part.fewest_units());
      m_most.push_back(part.most_units());
    }
  }

  [[nodiscard]] bool is_possible() const {
    return std::ranges::equal(m_fewest, m_most, std::less_equal()) && surplus(m_fewest) <= 0 &&
           surplus(m_most) >= 0;
  }

  [[nodiscard]] const Part& part(std::size_t position) const { return m_parts[position]; }

  [[nodiscard]] Trade best() const {
    Trade best = trade_of(level(Stage::opening, m_most));
    if (best.loop_ms <= longest_ms(Stage::loop, m_fewest)) {
      return best;
    }
    const double least_opening_ms = best.opening_ms;
    const auto keep = [&](Trade trade) {
      const std::pair times{trade.opening_ms, trade.loop_ms};
      if (trade.time_ms() < best.time_ms()) {
        best = std::move(trade);
      }
      return times;
    };
    const double most_loop_ms = keep(trade_within(least_opening_ms)).second;
    const auto [most_opening_ms, least_loop_ms] = keep(trade_of(level(Stage::loop, m_most)));

    std::vector<Gap> gaps{{least_opening_ms, most_opening_ms, least_loop_ms, most_loop_ms}};
    for (int i = 0; i < most_trades; ++i) {
      Gap& gap = *std::ranges::min_element(gaps, {}, &Gap::hope_ms);
      if (gap.hope_ms() >= best.time_ms() * (1 - division_tolerance)) {
        break;
      }
      const double middle_ms = (gap.from_ms + gap.to_ms) / 2;
      const auto [opening_ms, loop_ms] =
          keep(trade_within(middle_ms, std::array{gap.least_loop_ms, gap.most_loop_ms}));
      const Gap below{std::exchange(gap.from_ms, middle_ms), opening_ms, loop_ms,
                      std::exchange(gap.most_loop_ms, loop_ms)};
      if (below.from_ms < below.to_ms) {
        gaps.push_back(below);
      }
    }
    return best;
  }

 private:
  /// Openings that are still to be searched, and the range of the shortest loops that they allow.
  struct Gap {
    double from_ms = 0;
    double to_ms = 0;
    double least_loop_ms = 0;
    double most_loop_ms = 0;

    [[nodiscard]] double hope_ms() const { return from_ms + least_loop_ms; }
  };

  /// Exact unless it is positive.
  [[nodiscard]] std::int64_t surplus(const Units& units) const {
    std::int64_t surplus = -m_total;
    for (const std::int64_t count : units) {
      surplus = std::min<std::int64_t>(surplus + count, 1);
    }
    return surplus;
  }

  [[nodiscard]] double longest_ms(Stage stage, const Units& units) const {
    double longest = 0;
    for (std::size_t i = 0; i < m_parts.size(); ++i) {
      longest = std::max(longest, m_parts[i].time_ms(stage, m_parts[i].slices_in(units[i])));
    }
    return longest;
  }

  [[nodiscard]] Units within(Stage stage, double limit_ms, Units low, const Units& high) const {
    for (std::size_t i = 0; i < m_parts.size(); ++i) {
      if (low[i] < high[i]) {
        low[i] = std::clamp(m_parts[i].units_within(stage, limit_ms), low[i], high[i]);
      }
    }
    return low;
  }

  /// Raises a limit on the stage's time until the parts can take all units, none above `high`.
  /// It tries `guesses` first.
  [[nodiscard]] Units level(Stage stage, Units high, std::span<const double> guesses = {}) const {
    Units low = m_fewest;
    double low_ms = 0;
    double high_ms = longest_ms(stage, high);
    const auto is_close = [](std::int64_t lower, std::int64_t upper) { return upper - lower <= 1; };
    for (std::size_t i = 0; i < most_halvings && surplus(low) < 0; ++i) {
      if (high_ms - low_ms < high_ms * division_tolerance / 10 &&
          std::ranges::equal(low, high, is_close)) {
        break;
      }
      const double middle_ms =
          i < guesses.size() ? std::clamp(guesses[i], low_ms, high_ms) : (low_ms + high_ms) / 2;
      Units middle = within(stage, middle_ms, low, high);
      const bool is_too_many = surplus(middle) > 0;
      (is_too_many ? high : low) = std::move(middle);
      (is_too_many ? high_ms : low_ms) = middle_ms;
    }
    // Ties go to the first.
    std::int64_t missing = -surplus(low);
    for (std::size_t i = 0; i < low.size(); ++i) {
      const std::int64_t more = std::min(missing, high[i] - low[i]);
      low[i] += more;
      missing -= more;
    }
    return low;
  }

  [[nodiscard]] Trade trade_of(Units units) const {
    const double opening_ms = longest_ms(Stage::opening, units);
    const double loop_ms = longest_ms(Stage::loop, units);
    return {std::move(units), opening_ms, loop_ms};
  }

  /// The shortest loop among splits with no longer an opening, of which there must be one.
  [[nodiscard]] Trade trade_within(double opening_ms, std::span<const double> guesses = {}) const {
    // Rounding must not rule out the very split whose opening this is.
    Units high = within(Stage::opening, opening_ms * (1 + 1e-9), m_fewest, m_most);
    return trade_of(level(Stage::loop, surplus(high) < 0 ? m_most : high, guesses));
  }

  std::vector<Part> m_parts;
  std::int64_t m_total;
  Units m_fewest;
  Units m_most;
};

}  // namespace

std::optional<Division> divide(const Job& job, const Machine& machine, const Members& members) {
  const Company company{members, count_nodes(machine, members)};
  const Machine at_work = crowded(machine, members);
  std::vector<Part> parts;
  parts.reserve(members.size());
  for (std::size_t position = 0; position < members.size(); ++position) {
    parts.emplace_back(job, at_work, company, position);
  }
  const Divider divider(std::move(parts), groups_for(job.extent, job.granularity));
  if (!divider.is_possible()) {
    return std::nullopt;
  }
  const Divider::Trade best = divider.best();
  Division division{Shares(machine.participants.size()), best.time_ms()};
  for (std::size_t position = 0; position < members.size(); ++position) {
    division.shares[members[position]] = divider.part(position).slices_in(best.units[position]);
  }
  return division;
}

}  // namespace portune::analysis::balance
