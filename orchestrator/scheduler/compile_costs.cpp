#include "orchestrator/scheduler/compile_costs.hpp"

#include <cmath>

namespace portune::orchestrator {

CompileCosts::CompileCosts(std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    m_by_value.emplace_back(parameter.values.size());
  }
}

void CompileCosts::learn(std::span<const std::size_t> positions, double compile_ms) {
  const auto add = [logarithm = std::log(compile_ms)](LogMean& mean) {
    mean.sum += logarithm;
    ++mean.count;
  };
  add(m_overall);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    add(m_by_value[i][positions[i]]);
  }
}

double CompileCosts::score(std::span<const std::size_t> positions) const {
  const auto value_of = [](const LogMean& mean) {
    return mean.sum / static_cast<double>(mean.count);
  };
  double score = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (const LogMean& mean = m_by_value[i][positions[i]]; mean.count > 0) {
      score += value_of(mean) - value_of(m_overall);
    }
  }
  return score;
}

}  // namespace portune::orchestrator
