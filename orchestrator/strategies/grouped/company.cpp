#include "orchestrator/strategies/grouped/company.hpp"

#include <utility>

namespace portune::orchestrator {
namespace {

enum class Carrying : std::uint8_t { own, own_and_shared };

void put_part(const ParameterGroup& group, PointIndex part, Carrying carrying,
              ValuePositions& whole) {
  const ValuePositions positions = group.space.positions_at(part);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (carrying == Carrying::own_and_shared || group.own.contains(group.parameters[i])) {
      whole[group.parameters[i]] = positions[i];
    }
  }
}

}  // namespace

Company::Company(const Space& space, std::span<const ParameterGroup> groups, const Trials& trials,
                 std::uint64_t seed)
    : m_space(space), m_groups(groups), m_trials(trials), m_dice(seed) {
  for (const Trial& trial : trials.results()) {
    notice(trial);
  }
}

Company::Setting Company::setting_of(PointIndex point) const {
  return setting_in(m_space.positions_at(point));
}

const Trial* Company::base_of(const Setting& setting) const {
  const auto base = m_bases.find(setting);
  return base != m_bases.end() ? m_trials.result_of(base->second) : nullptr;
}

void Company::notice(const Trial& trial) {
  if (trial.cost) {
    m_bases.try_emplace(setting_of(trial.point), trial.point);
    m_leader = m_leader.value_or(trial.point);
  }
}

void Company::promote(std::span<const PointIndex> best_first) {
  for (std::size_t i = best_first.size(); i-- > 0;) {
    m_bases[setting_of(best_first[i])] = best_first[i];
    m_leader = best_first[i];
  }
}

std::optional<PointIndex> Company::complete(const ParameterGroup& group, PointIndex part) {
  ValuePositions positions = m_space.positions_at(m_leader.value_or(0));
  put_part(group, part, Carrying::own_and_shared, positions);
  const Setting setting = setting_in(positions);
  if (const Trial* base = base_of(setting)) {
    positions = m_space.positions_at(base->point);
    put_part(group, part, Carrying::own, positions);
  } else {
    const bool at_random = !m_leader || is_distrusted(setting);
    for (const ParameterGroup& other : m_groups) {
      if (&other != &group && (at_random || !other.part_of(positions)) &&
          !fit_in(other, at_random ? m_dice.below(other.space.size()) : 0, positions)) {
        return std::nullopt;
      }
    }
  }
  // A shared parameter that the company makes inactive would turn it into another part.
  const std::optional<PointIndex> point = m_space.find_positions(positions);
  return point && m_space.positions_at(*point) == positions ? point : std::nullopt;
}

Company::Setting Company::setting_in(ValuePositions positions) const {
  for (const ParameterGroup& group : m_groups) {
    for (const std::size_t parameter : group.own) {
      positions[parameter] = 0;
    }
  }
  return positions;
}

bool Company::fit_in(const ParameterGroup& group, PointIndex start, ValuePositions& positions) {
  const std::uint64_t size = group.space.size();
  for (std::uint64_t i = 0; i < size; ++i) {
    put_part(group, (start + i) % size, Carrying::own, positions);
    if (group.part_of(positions)) {
      return true;
    }
  }
  return false;
}

}  // namespace portune::orchestrator
