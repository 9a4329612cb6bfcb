#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/value.hpp"

namespace portune::orchestrator {

/// The best configurations on one class, and which of them should race for the win. A cost is a
/// time, or the score by another objective (analysis/score.hpp).
///
/// The lowest of many noisy times is partly luck, so no search time crowns anything. It is fed
/// every result in order, stored ones too, so a resumed run decides as the first would have.
class Leaderboard {
 public:
  struct Entry {
    Values configuration;
    /// From its latest result.
    double cost = 0;
    /// The last round that it was in; 0 for none.
    std::uint32_t round = 0;
  };

  static constexpr std::size_t usual_finalists = 8;

  /// The default and the last round's winner race besides the `most_finalists`.
  explicit Leaderboard(Values default_configuration, std::size_t most_finalists = usual_finalists);

  /// For costs whose ratios say nothing of how close they are: the best few race in any case.
  void distrust_ratios() { m_trusts_ratios = false; }

  /// A failure has no cost, and takes the configuration off the board.
  void record(const Values& configuration, std::uint32_t round, std::optional<double> cost);
  /// For one that has just been taken off the board, but so narrowly that noise may be the cause.
  /// It gets one race, if it would win at this cost.
  void appeal(const Values& configuration, double cost);
  /// Notes a round that was held for another goal, and so has crowned nobody.
  void skip_round(std::uint32_t round);

  /// Best first.
  [[nodiscard]] std::span<const Entry> entries() const { return m_entries; }
  /// Who should race next; nobody if the last round's winner stands.
  [[nodiscard]] std::vector<Values> next_race() const;
  [[nodiscard]] std::uint32_t next_round() const { return m_round + 1; }

 private:
  [[nodiscard]] const Entry* winner() const;
  [[nodiscard]] std::vector<Values> appellants_ahead_of(const Entry* leader) const;

  Values m_default;
  std::size_t m_most_finalists;
  bool m_trusts_ratios = true;
  std::vector<Entry> m_entries;
  /// Best first.
  std::vector<Entry> m_appeals;
  std::uint32_t m_round = 0;
  /// The last round before the latest search result.
  std::uint32_t m_round_at_news = 0;
};

}  // namespace portune::orchestrator
