#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "portune/configuration.hpp"

namespace portune::orchestrator {

/// Guesses which configurations are slow to compile, taking each value to multiply the time.
class CompileCosts {
 public:
  explicit CompileCosts(std::span<const Parameter> parameters);

  /// A configuration is given by the positions of its values.
  void learn(std::span<const std::size_t> positions, double compile_ms);
  /// Higher means slower; the scale has no meaning.
  [[nodiscard]] double score(std::span<const std::size_t> positions) const;
  [[nodiscard]] std::size_t examples() const { return m_overall.count; }

 private:
  struct LogMean {
    double sum = 0;
    std::size_t count = 0;
  };

  LogMean m_overall;
  /// By parameter, then by value.
  std::vector<std::vector<LogMean>> m_by_value;
};

}  // namespace portune::orchestrator
