#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/strategies/lattice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// When a search without a budget has done enough. It goes by the results alone, not by a model's
/// confidence, so a finished run that is started again stays finished.
class StoppingRule {
 public:
  /// Both must outlive it.
  StoppingRule(const Lattice& lattice, const Trials& trials);

  void tell(const Trial& trial);

  /// How many results it takes, unless one of them gains.
  [[nodiscard]] std::uint64_t horizon() const;
  [[nodiscard]] bool is_out_of_patience() const { return m_trials.taken() >= horizon(); }
  /// The last gain's untried neighbours, as Lattice gives them. They catch what a model that is
  /// sure of itself would miss, and values that have been added since an earlier session.
  [[nodiscard]] std::vector<PointIndex> last_checks() const;
  [[nodiscard]] std::string reason() const;

 private:
  const Lattice& m_lattice;
  const Trials& m_trials;
  /// The last result that was clearly faster than the one before it here.
  std::optional<Trial> m_last_gain;
  std::uint64_t m_results_at_gain = 0;
};

}  // namespace portune::orchestrator
