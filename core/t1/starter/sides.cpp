#include "core/t1/starter/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace portune::t1::starter {
namespace {

/// Each differs from the three before it, and neither 2 nor 3 divides it if `side` is 4^k.
int ragged_side(int side, std::size_t number, int granule) {
  const int odd = side - 3 - 6 * static_cast<int>(number % 4);
  return odd > granule ? odd - odd % granule : side;
}

/// Gives each axis whose length is not known a count that has no other use, or else the first.
std::vector<std::vector<std::string>> counts_of_axes(const Bounds& bounds,
                                                     const std::vector<std::string>& counts) {
  Words used = bounds.of_loops;
  std::vector<std::vector<std::string>> axes;
  for (const AxisBound& axis : bounds.axes) {
    used.insert(axis.counts.begin(), axis.counts.end());
    axes.push_back(axis.counts);
  }
  for (std::vector<std::string>& axis : axes) {
    if (axis.empty()) {
      const auto spare = std::ranges::find_if(
          counts, [&](const std::string& count) { return used.insert(count).second; });
      axis = {spare != counts.end() ? *spare : counts.front()};
    }
  }
  return axes;
}

}  // namespace

Sides::Sides(const Bounds& bounds, const std::vector<std::string>& counts, int side,
             std::string sole_name)
    : m_sole_name(std::move(sole_name)) {
  if (counts.empty()) {
    m_sizes = {{.name = m_sole_name, .value = side}};
    m_axes.assign(bounds.axes.size(), {m_sole_name});
    return;
  }
  m_axes = counts_of_axes(bounds, counts);
  Words of_axes;
  Words unchecked;
  Words guessed;
  for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
    const AxisBound& bound = bounds.axes[axis];
    for (const std::string& count : m_axes[axis]) {
      of_axes.insert(count);
      if (bound.counts.empty()) {
        guessed.insert(count);
      } else if (!bound.is_checked && !bound.has_group_for_each) {
        unchecked.insert(count);
      }
    }
  }
  // A guess may have missed the count that is a row's length, so none is larger than the guessed.
  const int largest = side * static_cast<int>(unchecked.size() + 1);
  const int loop_side = std::min(side, starting_sides[1]);
  int multiple = 0;
  for (const std::string& count : counts) {
    const auto add = [&](int value) { m_sizes.push_back({.name = count, .value = value}); };
    if (unchecked.contains(count) && !guessed.contains(count)) {
      add(multiple += side);
    } else if (guessed.contains(count)) {
      add(counts.size() > 1 ? largest : side);
    } else if (bounds.of_whole_tiles.contains(count)) {
      add(loop_side);
    } else if (of_axes.contains(count)) {
      add(ragged_side(side, m_sizes.size(), bounds.granule));
    } else if (bounds.of_loops.contains(count)) {
      add(ragged_side(loop_side, m_sizes.size(), bounds.granule));
    }
  }
}

std::vector<Size> Sides::sizes() const {
  std::vector<Size> named = m_sizes;
  for (Size& size : named) {
    size.name = of_count(size.name);
  }
  return named;
}

std::string Sides::of_axis(std::size_t axis) const {
  std::vector<std::string> factors = m_axes.at(axis);
  for (std::string& factor : factors) {
    factor = of_count(factor);
  }
  return fmt::format("{}", fmt::join(factors, " * "));
}

std::string Sides::of_count(const std::string& count) const {
  if (m_sizes.size() == 1 || std::ranges::count(m_sizes, count, &Size::name) == 0) {
    return longest();
  }
  // An expression has its own use for these.
  return is_one_of(count, "in is lambda math max None True False ProblemSize") ? count + '_'
                                                                               : count;
}

std::string Sides::longest() const {
  if (m_sizes.size() == 1) {
    return m_sole_name;
  }
  std::vector<std::string> names;
  for (const Size& size : sizes()) {
    names.push_back(size.name);
  }
  return fmt::format("max({})", fmt::join(names, ", "));
}

}  // namespace portune::t1::starter
