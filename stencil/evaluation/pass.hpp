// One pass of a run of pixels through a stencil.
//
// Where a comparison, a cast or a rounding function meets a real whose radius reaches across its
// threshold, right devices may disagree. The first pass takes the host's own outcome of each such
// doubt, and gives the reference. Further passes take every combination of the extreme outcomes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "stencil/evaluation/lanes.hpp"
#include "stencil/language/stencil.hpp"

namespace portune::stencil::host {

using Point = std::array<std::int64_t, axis_count>;

/// Neighbours along x.
struct Run {
  Point start{};
  std::size_t length = 0;
};

class Pass {
 public:
  /// Each one doubles the passes. A pixel with more is given up.
  static constexpr unsigned most_doubts = 4;

  /// The first pass.
  [[nodiscard]] static Pass reference(const Stencil& stencil, const Run& run);
  /// Bit n of `outcomes` says whether each lane's nth doubt takes its high outcome.
  [[nodiscard]] static Pass alternative(const Run& run, unsigned outcomes);
  /// One that keeps no radii, and so has no doubts.
  [[nodiscard]] static Pass plain(const Run& run);

  [[nodiscard]] const Run& run() const { return m_run; }
  [[nodiscard]] bool keeps_radii() const { return m_keeps_radii; }

  /// Spreads the operands unless all are uniform, and returns whether they are.
  template <class... Operands>
  [[nodiscard]] static bool align(Operands&... operands) {
    if ((operands.uniform() && ...)) {
      return true;
    }
    (operands.spread(), ...);
    return false;
  }
  /// How many lanes to compute.
  [[nodiscard]] std::size_t lanes(bool uniform) const { return uniform ? 1 : m_run.length; }

  template <class T>
  [[nodiscard]] T decide(std::size_t lane, T own, T low, T high) {
    const unsigned earlier = m_doubts[lane];
    if (earlier >= most_doubts) {
      give_up(lane);
      return own;
    }
    ++m_doubts[lane];
    m_deepest = std::max(m_deepest, earlier + 1);
    if (!m_outcomes) {
      return own;
    }
    return ((*m_outcomes >> earlier) & 1U) != 0 ? high : low;
  }
  /// After this, any result is right for the lane.
  void give_up(std::size_t lane) { m_doubts[lane] = most_doubts + 1; }
  [[nodiscard]] bool gave_up(std::size_t lane) const { return m_doubts[lane] > most_doubts; }
  /// The most doubts that one lane has had decided.
  [[nodiscard]] unsigned deepest() const { return m_deepest; }

  /// Throws in the first pass. The others take ways that may never be taken, so they give up.
  void fault(Place place, std::size_t lane, std::string_view cause);

 private:
  explicit Pass(const Run& run) : m_run(run) {}

  Run m_run;
  const Stencil* m_blamed = nullptr;
  std::optional<unsigned> m_outcomes;
  bool m_keeps_radii = true;
  std::array<std::uint8_t, most_lanes> m_doubts{};
  unsigned m_deepest = 0;
};

/// An operation's place in a pass.
struct Site {
  Pass& pass;
  const Mask& active;
  Place place;
};

}  // namespace portune::stencil::host
