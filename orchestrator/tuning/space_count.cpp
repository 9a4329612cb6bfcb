#include "orchestrator/tuning/space_count.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/sizes/variants.hpp"
#include "core/space/groups.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "worker/problems/sized_problems.hpp"

namespace portune::orchestrator {
namespace {

void add_to_count(const Space& space, SpaceCount& count) {
  if (space.cartesian_size() > std::numeric_limits<std::uint64_t>::max() - count.cartesian) {
    throw InputError("its problems have too many combinations to count in 64 bits");
  }
  count.cartesian += space.cartesian_size();
  count.valid += space.size();
  const std::vector<ParameterGroup> groups = independent_groups(space);
  count.separate += groups.empty() ? space.size() : separate_size(space, groups);
  for (const ParameterGroup& group : groups) {
    const std::vector<std::string> names = group.names(space);
    auto known = std::ranges::find(count.groups, names, &SpaceCount::Group::parameters);
    if (known == count.groups.end()) {
      known = count.groups.insert(known, {names});
    }
    known->valid += group.space.size();
  }
}

}  // namespace

SpaceCount count_space(const worker::ProblemRequest& request, std::span<const std::string> pins) {
  SpaceCount count;
  for (const ListedSize& variant : variants_at({request.sizes}, pinned_defining(request, pins))) {
    Space space = worker::space_at(request, variant);
    try {
      if (!pins.empty()) {
        SpaceDefinition definition = space.definition();
        apply_pins(pins, definition);
        space = Space(std::move(definition));
      }
      add_to_count(space, count);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", request.name, error.what()));
    }
  }
  return count;
}

}  // namespace portune::orchestrator
