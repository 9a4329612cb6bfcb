#include "orchestrator/strategies/strategy.hpp"

namespace portune::orchestrator {
namespace {

class ExhaustiveSearch final : public Strategy {
 public:
  explicit ExhaustiveSearch(std::uint64_t size) : m_size(size) {}

  std::optional<PointIndex> ask() override {
    return m_next < m_size ? std::optional(m_next++) : std::nullopt;
  }

 private:
  std::uint64_t m_size;
  PointIndex m_next = 0;
};

}  // namespace

std::unique_ptr<Strategy> exhaustive_search(const Space& space, std::uint64_t /*seed*/) {
  return std::make_unique<ExhaustiveSearch>(space.size());
}

}  // namespace portune::orchestrator
