// One part's time as a function of its share, given who else takes part.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/balance/estimate.hpp"

namespace portune::analysis::balance {

/// The participants that have a share, ascending.
using Members = std::vector<std::size_t>;

[[nodiscard]] Members members_of(const Shares& shares);
[[nodiscard]] std::size_t count_nodes(const Machine& machine, const Members& members);

/// The slices that a share costs as much as. A whole job's load is its extent, whatever the tile.
[[nodiscard]] double load_of(const Job& job, const Participant& participant, std::int64_t slices);

/// All who share a job.
struct Company {
  std::span<const std::size_t> members;
  std::size_t nodes = 1;
  /// Each participant's. If there are none, all are taken to be at least as wide as any halo.
  std::span<const std::int64_t> shares;
};

/// Parts wait for each other at the first exchange. So one that is quick to upload cannot run
/// ahead, and the job takes the longest opening plus the longest loop.
enum class Stage : std::uint8_t {
  /// Transfers, and the computing before the first exchange.
  opening,
  /// All exchanges, and the rest of the computing.
  loop,
  both,
};

/// The granularity counts as a unit, and the last part's last unit may be short.
class Part {
 public:
  Part(const Job& job, const Machine& machine, const Company& company, std::size_t position);

  [[nodiscard]] PartEstimate estimate(std::int64_t slices) const;
  [[nodiscard]] double time_ms(Stage stage, std::int64_t slices) const;

  [[nodiscard]] std::int64_t slices_in(std::int64_t units) const;
  /// Those that cover its neighbours' halos.
  [[nodiscard]] std::int64_t fewest_units() const { return m_fewest_units; }
  /// Those that its memory holds, which may be fewer than the fewest.
  [[nodiscard]] std::int64_t most_units() const { return m_most_units; }
  /// The most that fit its memory and take no longer than `limit_ms`.
  [[nodiscard]] std::int64_t units_within(Stage stage, double limit_ms) const;

 private:
  /// Of the load.
  struct Line {
    double fixed = 0;
    double slope = 0;

    [[nodiscard]] double at(double load) const { return fixed + slope * load; }
    Line operator+(const Line& other) const { return {fixed + other.fixed, slope + other.slope}; }
    Line operator*(double factor) const { return {fixed * factor, slope * factor}; }
  };

  [[nodiscard]] std::int64_t units_in(double slices) const;

  const Job* m_job;
  const Participant* m_participant;
  /// What the last unit lacks.
  std::int64_t m_shortfall = 0;
  std::int64_t m_fewest_units = 1;
  std::int64_t m_most_units = 0;
  double m_tile_load = 1;
  Line m_compute;
  Line m_transfer;
  double m_launch_ms = 0;
  /// For each stage, the time if computing hides the halos' travel, and if it does not. The higher
  /// one holds.
  std::array<std::array<Line, 2>, 3> m_stages;
};

}  // namespace portune::analysis::balance
