#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/space/space.hpp"
#include "core/support/dice.hpp"
#include "orchestrator/strategies/trials.hpp"

namespace portune::orchestrator {

/// Warps, cache lines and most problem sizes divide evenly by a power of two. Zero usually turns a
/// feature off, which suits them as well.
[[nodiscard]] bool suits_hardware(const Value& value);

/// A space as a grid to move about in, with holes where conditions fail. Each parameter that has
/// a choice of values is an axis.
class Lattice {
 public:
  struct Axis {
    /// In Space::parameters.
    std::size_t parameter = 0;
    /// Ascending, however the user listed them.
    Values values;
    /// False for texts, of which none is nearer to another.
    bool ordered = true;
  };
  /// For each axis, a position in its values.
  using Place = std::vector<std::uint32_t>;

  /// `space` must outlive it.
  explicit Lattice(const Space& space);

  [[nodiscard]] const Space& space() const { return m_space; }
  [[nodiscard]] std::span<const Axis> axes() const { return m_axes; }

  [[nodiscard]] Place place_of(PointIndex point) const;
  /// Nothing for a hole.
  [[nodiscard]] std::optional<PointIndex> point_at(const Place& place) const;

  /// The points that differ from `point` on one axis. Of a long axis, only the nearest values and
  /// a random few are looked at.
  [[nodiscard]] std::vector<PointIndex> neighbours(PointIndex point, Dice& dice) const;
  /// How many neighbours are looked at, holes included: the scale of a local search.
  [[nodiscard]] std::size_t neighbourhood_size() const;

  /// Moves `place` along a random axis, perhaps into a hole. Near values and powers of two are
  /// the likeliest. There must be an axis.
  void nudge(Place& place, Dice& dice) const;
  /// The point at `place`, or if that is a hole or taken, an untaken one a few nudges away, the
  /// fewer the likelier. Nothing if a fixed number of attempts finds none.
  [[nodiscard]] std::optional<PointIndex> untaken_near(const Place& place, const Trials& trials,
                                                       Dice& dice) const;

 private:
  /// Between an axis's order and that of Parameter::values.
  struct Translation {
    std::vector<std::size_t> to_listed;
    std::vector<std::uint32_t> to_sorted;
  };

  const Space& m_space;
  std::vector<Axis> m_axes;
  std::vector<Translation> m_translations;
};

}  // namespace portune::orchestrator
