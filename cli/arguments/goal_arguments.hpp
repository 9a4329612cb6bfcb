#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/goal.hpp"
#include "cli/command.hpp"

namespace portune::cli {

/// `--objective` and `--limit`, for the commands that judge recorded results.
class GoalArguments {
 public:
  /// `usual` says what is sought without either flag.
  void declare(Arguments& arguments, const std::string& usual) {
    arguments.option("--objective", "NAME", m_objective,
                     "What to minimise: time, end_to_end, energy, a counter or a metric; max:NAME "
                     "maximises (default: " +
                         usual + ")");
    arguments.option("--limit", "BOUND", m_limits,
                     "What a winner must meet, such as 'energy_j<=0.5' or 'time_ms<=2'");
  }

  /// Nothing if neither was given. Throws InputError if one is malformed.
  [[nodiscard]] std::optional<analysis::Goal> goal() const {
    return m_objective || !m_limits.empty() ? std::optional(analysis::Goal(m_objective, m_limits))
                                            : std::nullopt;
  }

 private:
  std::optional<std::string> m_objective;
  std::vector<std::string> m_limits;
};

}  // namespace portune::cli
