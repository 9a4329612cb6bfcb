#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

class ExhaustiveSearch final : public Strategy {
 public:
  explicit ExhaustiveSearch(const SearchContext& context) : m_trials(context.trials) {}

  std::optional<PointIndex> ask() override {
    while (m_trials.is_taken(m_next)) {
      ++m_next;
    }
    return m_next;
  }
  [[nodiscard]] bool adapts() const override { return false; }

 private:
  const Trials& m_trials;
  PointIndex m_next = 0;
};

}  // namespace

StrategyType exhaustive_search() { return {"exhaustive", from_context<ExhaustiveSearch>}; }

}  // namespace portune::orchestrator
