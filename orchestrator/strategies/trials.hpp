#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/space/space.hpp"

namespace portune::orchestrator {

struct Trial {
  PointIndex point = 0;
  /// Its time in milliseconds, or under another goal, what an Appraiser makes of it. It is never
  /// negative, and a failure has none.
  std::optional<double> cost;
  /// Where the cost is a pipeline's time, that of each of its launches. Else empty.
  std::vector<double> stages_ms;
};

/// The points of one search that have a result or await one. It is all that a strategy knows.
class Trials {
 public:
  explicit Trials(std::uint64_t space_size) : m_admitted(space_size) {}

  /// Makes the points whose flag is set count as taken, though they have no result.
  void exclude(std::vector<bool> excluded);
  /// The point must not have a result.
  void launch(PointIndex point) { m_in_flight.insert(point); }
  /// It need not have been launched. False, with no effect, if the point has a result already.
  bool settle(const Trial& trial);

  /// In order of arrival.
  [[nodiscard]] std::span<const Trial> results() const { return m_results; }
  [[nodiscard]] const std::set<PointIndex>& in_flight() const { return m_in_flight; }
  /// Null if it has none. Valid until the next result.
  [[nodiscard]] const Trial* result_of(PointIndex point) const;
  /// That of the least cost; null if none is valid.
  [[nodiscard]] const Trial* best() const { return m_best ? &m_results[*m_best] : nullptr; }

  [[nodiscard]] bool is_taken(PointIndex point) const {
    return m_places.contains(point) || m_in_flight.contains(point) || is_excluded(point);
  }
  /// Without those that are excluded.
  [[nodiscard]] std::uint64_t taken() const { return m_results.size() + m_in_flight.size(); }
  [[nodiscard]] std::uint64_t untaken() const { return m_admitted - taken(); }

 private:
  [[nodiscard]] bool is_excluded(PointIndex point) const {
    return !m_excluded.empty() && m_excluded[point];
  }

  std::uint64_t m_admitted;
  std::vector<bool> m_excluded;
  std::vector<Trial> m_results;
  /// In `m_results`.
  std::unordered_map<PointIndex, std::size_t> m_places;
  std::optional<std::size_t> m_best;
  std::set<PointIndex> m_in_flight;
};

}  // namespace portune::orchestrator
