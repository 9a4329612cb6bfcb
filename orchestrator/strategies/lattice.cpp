#include "orchestrator/strategies/lattice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace portune::orchestrator {
namespace {

/// Of a longer axis, this many values are looked at.
constexpr std::size_t most_steps = 32;

/// The steps to look at from `here`, on an axis of `length` values.
std::vector<std::uint32_t> steps_from(std::uint32_t here, std::size_t length, Dice& dice) {
  constexpr std::uint32_t near = 4;
  std::vector<std::uint32_t> steps(std::min(length, most_steps));
  if (length <= most_steps) {
    std::iota(steps.begin(), steps.end(), 0);
  } else {
    std::set<std::uint32_t> chosen;
    for (std::uint32_t step = here - std::min(here, near); step <= here + near && step < length;
         ++step) {
      chosen.insert(step);
    }
    while (chosen.size() < most_steps) {
      chosen.insert(static_cast<std::uint32_t>(dice.below(length)));
    }
    std::ranges::copy(chosen, steps.begin());
  }
  std::erase(steps, here);
  return steps;
}

/// Any step but `here`. On an ordered axis the distance is log-uniform, which both crosses a long
/// axis and refines a value on it.
std::uint32_t another_step(const Lattice::Axis& axis, std::uint32_t here, Dice& dice) {
  const std::size_t length = axis.values.size();
  if (!axis.ordered) {
    return static_cast<std::uint32_t>((here + 1 + dice.below(length - 1)) % length);
  }
  while (true) {
    const auto distance = static_cast<std::int64_t>(std::pow(length, dice.unit()));
    const std::int64_t step = here + (dice.chance(0.5) ? distance : -distance);
    if (step >= 0 && std::cmp_less(step, length)) {
      return static_cast<std::uint32_t>(step);
    }
  }
}

/// A step along one of these stays at `point`, which is at `place`.
std::vector<std::size_t> inactive_axes(const Lattice& lattice, Lattice::Place place,
                                       PointIndex point) {
  std::vector<std::size_t> inactive;
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    const std::uint32_t here = std::exchange(place[axis], place[axis] == 0 ? 1 : 0);
    if (lattice.point_at(place) == point) {
      inactive.push_back(axis);
    }
    place[axis] = here;
  }
  return inactive;
}

/// A step may wake a parameter whose resting value the conditions then refuse, so others are tried.
std::optional<PointIndex> point_waking(const Lattice& lattice, const Lattice::Place& place,
                                       std::span<const std::size_t> inactive, Dice& dice) {
  constexpr int most_draws = 8;
  std::optional<PointIndex> point = lattice.point_at(place);
  for (int draw = 0; !point && !inactive.empty() && draw < most_draws; ++draw) {
    Lattice::Place woken = place;
    for (const std::size_t axis : inactive) {
      woken[axis] = static_cast<std::uint32_t>(dice.below(lattice.axes()[axis].values.size()));
    }
    point = lattice.point_at(woken);
  }
  return point;
}

}  // namespace

bool suits_hardware(const Value& value) {
  const auto* const number = std::get_if<std::int64_t>(&value);
  return number == nullptr || std::popcount(static_cast<std::uint64_t>(*number)) <= 1;
}

Lattice::Lattice(const Space& space) : m_space(space) {
  for (std::size_t parameter = 0; parameter < space.parameters().size(); ++parameter) {
    const Values& listed = space.parameters()[parameter].values;
    if (listed.size() < 2) {
      continue;
    }
    Translation translation{std::vector<std::size_t>(listed.size()),
                            std::vector<std::uint32_t>(listed.size())};
    std::iota(translation.to_listed.begin(), translation.to_listed.end(), 0);
    std::ranges::sort(translation.to_listed, {},
                      [&](std::size_t position) -> const Value& { return listed[position]; });
    Axis axis{.parameter = parameter, .ordered = !std::holds_alternative<std::string>(listed[0])};
    for (const std::size_t position : translation.to_listed) {
      translation.to_sorted[position] = static_cast<std::uint32_t>(axis.values.size());
      axis.values.push_back(listed[position]);
    }
    m_axes.push_back(std::move(axis));
    m_translations.push_back(std::move(translation));
  }
}

Lattice::Place Lattice::place_of(PointIndex point) const {
  const ValuePositions positions = m_space.positions_at(point);
  Place place(m_axes.size());
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    place[axis] = m_translations[axis].to_sorted[positions[m_axes[axis].parameter]];
  }
  return place;
}

std::optional<PointIndex> Lattice::point_at(const Place& place) const {
  ValuePositions positions(m_space.parameters().size());
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    positions[m_axes[axis].parameter] = m_translations[axis].to_listed[place[axis]];
  }
  return m_space.find_positions(positions);
}

std::vector<PointIndex> Lattice::neighbours(PointIndex point, Dice& dice) const {
  std::vector<PointIndex> found;
  Place place = place_of(point);
  const std::vector<std::size_t> inactive = m_space.definition().activities.empty()
                                                ? std::vector<std::size_t>()
                                                : inactive_axes(*this, place, point);
  for (std::size_t axis = 0; axis < place.size(); ++axis) {
    if (std::ranges::count(inactive, axis) > 0) {
      continue;
    }
    const std::uint32_t here = place[axis];
    for (const std::uint32_t step : steps_from(here, m_axes[axis].values.size(), dice)) {
      place[axis] = step;
      if (const std::optional<PointIndex> neighbour = point_waking(*this, place, inactive, dice)) {
        found.push_back(*neighbour);
      }
    }
    place[axis] = here;
  }
  return found;
}

std::size_t Lattice::neighbourhood_size() const {
  std::size_t size = 0;
  for (const Axis& axis : m_axes) {
    size += std::min(axis.values.size(), most_steps) - 1;
  }
  return size;
}

void Lattice::nudge(Place& place, Dice& dice) const {
  constexpr int most_draws = 3;
  const std::size_t axis = dice.below(m_axes.size());
  const std::uint32_t here = place[axis];
  for (int draw = 0; draw < most_draws; ++draw) {
    place[axis] = another_step(m_axes[axis], here, dice);
    if (suits_hardware(m_axes[axis].values[place[axis]])) {
      return;
    }
  }
}

std::optional<PointIndex> Lattice::untaken_near(const Place& place, const Trials& trials,
                                                Dice& dice) const {
  // Several nudges at once get past conditions that tie parameters together.
  const int most_nudges = m_axes.empty() ? 0 : 4;
  constexpr int attempts_at_each_distance = 16;
  Place candidate;
  for (int attempt = 0; attempt <= most_nudges * attempts_at_each_distance; ++attempt) {
    candidate = place;
    for (int left = attempt; left > 0; left -= attempts_at_each_distance) {
      nudge(candidate, dice);
    }
    if (const std::optional<PointIndex> point = point_at(candidate);
        point && !trials.is_taken(*point)) {
      return point;
    }
  }
  return std::nullopt;
}

}  // namespace portune::orchestrator
