// Two splits take turns, until their measured times say which is faster.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace portune::analysis::balance {

/// Turns are a few timings long, since changing sides may cost a move. They alternate, so that a
/// slow spell of the machine does not decide.
class Duel {
 public:
  enum class Side : std::uint8_t { holder, challenger };

  /// Whose time is wanted next. The holder begins.
  [[nodiscard]] Side turn() const;
  /// `time_ms` must be positive.
  void add(double time_ms);
  [[nodiscard]] bool is_challengers_first_turn() const;
  /// For a challenger that has changed during that turn.
  void forget_challenger() { m_logs[1].clear(); }
  /// A clear difference ends the duel early, and `time_is_up` does after any turn but the first. In
  /// a tie, the holder stays.
  [[nodiscard]] std::optional<Side> winner(bool time_is_up = false) const;
  /// The challenger's time over the holder's, once both have had a turn.
  [[nodiscard]] double ratio() const;

 private:
  [[nodiscard]] std::size_t timings() const { return m_logs[0].size() + m_logs[1].size(); }

  /// Of each side's times.
  std::array<std::vector<double>, 2> m_logs;
};

}  // namespace portune::analysis::balance
