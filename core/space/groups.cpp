#include "core/space/groups.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/expression/expression.hpp"
#include "core/value.hpp"

namespace portune {
namespace {

using Positions = std::set<std::size_t>;

/// Parameters that must be searched together, with the launches that they shape.
struct Knot {
  Positions parameters;
  Positions stages;
};

bool have_in_common(const Positions& some, const Positions& others) {
  return std::ranges::any_of(some, [&](std::size_t one) { return others.contains(one); });
}

Positions stages_naming(const SpaceDefinition& space, std::size_t parameter,
                        std::vector<std::string> PipelineStage::*list) {
  Positions stages;
  for (std::size_t i = 0; i < space.stages.size(); ++i) {
    if (std::ranges::count(space.stages[i].*list, space.parameters[parameter].name) > 0) {
      stages.insert(i);
    }
  }
  return stages;
}

/// Moves all of `knots` that `belongs` holds for into `whole`, which then joins them.
void tie(std::vector<Knot>& knots, Knot whole, const auto& belongs) {
  std::erase_if(knots, [&](const Knot& knot) {
    if (!belongs(knot)) {
      return false;
    }
    whole.parameters.insert(knot.parameters.begin(), knot.parameters.end());
    whole.stages.insert(knot.stages.begin(), knot.stages.end());
    return true;
  });
  if (!whole.parameters.empty()) {
    knots.push_back(std::move(whole));
  }
}

/// Parameters of one launch belong together. One that would join two groups is left to be shared:
/// for each of its values, they are still independent.
std::vector<Knot> knots_by_launch(const SpaceDefinition& space) {
  std::vector<Knot> singles;
  for (std::size_t i = 0; i < space.parameters.size(); ++i) {
    Positions stages = stages_naming(space, i, &PipelineStage::parameters);
    if (space.parameters[i].values.size() > 1 && !stages.empty()) {
      singles.push_back({{i}, std::move(stages)});
    }
  }
  std::ranges::stable_sort(singles, {}, [](const Knot& knot) { return knot.stages.size(); });
  std::vector<Knot> knots;
  for (const Knot& single : singles) {
    const auto meets = [&](const Knot& knot) { return have_in_common(knot.stages, single.stages); };
    if (std::ranges::count_if(knots, meets) < 2) {
      tie(knots, single, meets);
    }
  }
  return knots;
}

/// For each condition, the parameters that it reads.
std::vector<Positions> parameters_of_conditions(const SpaceDefinition& space) {
  const Scope scope{.variables = names_of(space.parameters), .constants = space.constants};
  std::vector<Positions> read;
  for (const std::string& condition : space.conditions) {
    const Expression expression(condition, scope);
    read.emplace_back(expression.variables_used().begin(), expression.variables_used().end());
  }
  return read;
}

ParameterGroup group_of(const Knot& knot, const Positions& grouped, const SpaceDefinition& space,
                        std::span<const Positions> conditions) {
  Positions foreign;
  std::vector<std::size_t> parameters;
  SpaceDefinition part{.constants = space.constants};
  for (std::size_t i = 0; i < space.parameters.size(); ++i) {
    if (grouped.contains(i) && !knot.parameters.contains(i)) {
      foreign.insert(i);
    } else {
      parameters.push_back(i);
      part.parameters.push_back(space.parameters[i]);
    }
  }
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (!have_in_common(conditions[i], foreign)) {
      part.conditions.push_back(space.conditions[i]);
    }
  }
  ParameterGroup group{knot.parameters, std::move(parameters), Space(std::move(part)), knot.stages};
  for (const std::size_t parameter : knot.parameters) {
    std::ranges::set_difference(stages_naming(space, parameter, &PipelineStage::inherited),
                                knot.stages,
                                std::inserter(group.dependants, group.dependants.end()));
  }
  return group;
}

}  // namespace

std::optional<PointIndex> ParameterGroup::part_of(const ValuePositions& whole) const {
  ValuePositions positions;
  for (const std::size_t parameter : parameters) {
    positions.push_back(whole[parameter]);
  }
  return space.find_positions(positions);
}

std::vector<std::string> ParameterGroup::names(const Space& whole) const {
  std::vector<std::string> listed;
  listed.reserve(own.size());
  for (const std::size_t parameter : own) {
    listed.push_back(whole.parameters()[parameter].name);
  }
  return listed;
}

std::uint64_t ParameterGroup::second_chances() const {
  return std::min(space.size() - 1, std::clamp<std::uint64_t>(space.size() / 8, 2, 16));
}

std::vector<ParameterGroup> independent_groups(const Space& space) {
  const SpaceDefinition& definition = space.definition();
  if (definition.stages.empty() || space.size() == 0) {
    return {};
  }
  std::vector<Knot> knots = knots_by_launch(definition);
  const std::vector<Positions> conditions = parameters_of_conditions(definition);
  for (const Positions& read : conditions) {
    tie(knots, {}, [&](const Knot& knot) { return have_in_common(knot.parameters, read); });
  }
  if (knots.size() < 2) {
    return {};
  }
  std::ranges::sort(knots, {}, &Knot::stages);

  Positions grouped;
  for (const Knot& knot : knots) {
    grouped.insert(knot.parameters.begin(), knot.parameters.end());
  }
  std::vector<ParameterGroup> groups;
  groups.reserve(knots.size());
  for (const Knot& knot : knots) {
    groups.push_back(group_of(knot, grouped, definition, conditions));
  }
  for (ParameterGroup& group : groups) {
    for (ParameterGroup& other : groups) {
      if (&group != &other && (have_in_common(group.dependants, other.stages) ||
                               have_in_common(group.dependants, other.dependants))) {
        group.is_coupled = other.is_coupled = true;
      }
    }
  }
  return groups;
}

std::uint64_t separate_size(const Space& space, std::span<const ParameterGroup> groups) {
  // Each group after the first starts from a configuration that has been tried.
  std::uint64_t size = 1;
  for (const ParameterGroup& group : groups) {
    size += group.space.size() - 1 + (group.is_coupled ? group.second_chances() : 0);
  }
  return std::min(size, space.size());
}

}  // namespace portune
