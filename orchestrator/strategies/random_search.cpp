#include "orchestrator/strategies/random_order.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

class RandomSearch final : public Strategy {
 public:
  explicit RandomSearch(const SearchContext& context)
      : m_trials(context.trials), m_order(context.space.size(), context.seed) {}

  std::optional<PointIndex> ask() override { return m_order.next_untaken(m_trials); }
  [[nodiscard]] bool adapts() const override { return false; }

 private:
  const Trials& m_trials;
  RandomOrder m_order;
};

}  // namespace

StrategyType random_search() { return {"random", from_context<RandomSearch>}; }

}  // namespace portune::orchestrator
