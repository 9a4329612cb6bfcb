#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/space/space.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// What a strategy works from. All that it refers to outlives the strategy.
struct SearchContext {
  const Space& space;
  /// Kept up to date by the caller, who launches each point that is proposed.
  const Trials& trials;
  /// Results for the same points on other devices, at other sizes or from an older source. The
  /// list and its entries may grow during the search.
  const std::vector<const Trials*>& elsewhere;
  std::uint64_t seed = 0;
  /// The caller stops asking when this many points are taken.
  std::optional<std::uint64_t> budget;
};

/// Chooses what one class of devices tries. Many proposals are in flight at once, and their
/// results come in any order. Points that it never proposed may be taken and get results: the
/// default configuration, and those of earlier sessions.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  /// A point that is not taken; it is asked only while there is one. It may give nothing to wait
  /// for results, and if none is in flight, that ends the search.
  [[nodiscard]] virtual std::optional<PointIndex> ask() = 0;
  /// Called as each result enters the trials. A resumed run tells of a million before it asks, so
  /// heavy work belongs in `ask`.
  virtual void tell(const Trial& /*trial*/) {}
  /// Whether results change what it proposes. If not, it can be asked far ahead.
  [[nodiscard]] virtual bool adapts() const { return true; }
  /// If it is to stop by itself, how many results it now expects that to take.
  [[nodiscard]] virtual std::optional<std::uint64_t> horizon() const { return std::nullopt; }
  /// Why it last gave nothing, as a clause: "the last 50 results gained under 1%".
  [[nodiscard]] virtual std::string reason_to_stop() const { return {}; }
  /// Called again and again under a time limit, with the share of the search's time that is gone.
  virtual void keep_time(double /*share*/) {}
  /// The point that it takes for the best, where the least cost may not show that. It races.
  [[nodiscard]] virtual std::optional<PointIndex> favourite() const { return std::nullopt; }
};

/// How a strategy is offered.
struct StrategyType {
  /// As `--strategy` takes it.
  std::string_view name;
  std::unique_ptr<Strategy> (*make)(const SearchContext&) = nullptr;
  /// Whether it looks at SearchContext::elsewhere.
  bool uses_priors = false;
};

/// A StrategyType::make for a class that needs nothing but the context.
template <class Kind>
[[nodiscard]] std::unique_ptr<Strategy> from_context(const SearchContext& context) {
  return std::make_unique<Kind>(context);
}

/// Those that orchestrator/CMakeLists.txt names.
[[nodiscard]] std::vector<StrategyType> strategy_types();
[[nodiscard]] std::vector<std::string> strategy_names();
/// Throws InputError for an unknown name, as `make_strategy` does.
void check_strategy_name(const std::string& name);
/// As StrategyType::uses_priors.
[[nodiscard]] bool uses_priors(const std::string& name);
/// Throws InputError, which blames `flag`, unless it does.
void require_use_of_priors(const std::string& name, std::string_view flag);
[[nodiscard]] std::unique_ptr<Strategy> make_strategy(const std::string& name,
                                                      const SearchContext& context);

}  // namespace portune::orchestrator
