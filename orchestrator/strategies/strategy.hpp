#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/space/space.hpp"

namespace portune::orchestrator {

/// Chooses what one class of devices tries. Many proposals are in flight at once, and their
/// results come in any order. It may be told of points that it never proposed, as on resuming.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  /// Nothing once it has no more to propose. A point that was tried already is passed over.
  [[nodiscard]] virtual std::optional<PointIndex> ask() = 0;
  /// A failure has no time.
  virtual void tell(PointIndex /*point*/, std::optional<double> /*time_ms*/) {}
};

[[nodiscard]] std::vector<std::string> strategy_names();
/// Throws InputError for an unknown name. `space` must outlive the result.
[[nodiscard]] std::unique_ptr<Strategy> make_strategy(const std::string& name, const Space& space,
                                                      std::uint64_t seed);

// Each is defined in the file of its name.
[[nodiscard]] std::unique_ptr<Strategy> exhaustive_search(const Space& space, std::uint64_t seed);
[[nodiscard]] std::unique_ptr<Strategy> random_search(const Space& space, std::uint64_t seed);

}  // namespace portune::orchestrator
