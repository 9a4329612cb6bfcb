#include "worker/split/part/routes.hpp"

#include <algorithm>

#include "worker/executor/slices.hpp"

namespace portune::worker::splitting {
namespace {

/// Notes a transfer at whichever of its ends is `own_part`.
void add_route(Routes& routes, std::size_t own_part, std::size_t from, std::size_t to, BufferId id,
               Range slices) {
  if (slices.size() > 0 && from == own_part) {
    routes.sends.push_back({to, id, slices});
  }
  if (slices.size() > 0 && to == own_part) {
    routes.receives.push_back({from, id, slices});
  }
}

/// From the owners of a partitioned buffer's slices to their holders, who need not be neighbours.
void add_slice_routes(Routes& routes, std::size_t own_part, const Outline& outline, BufferId id,
                      const Layout& owners, const Layout& holders) {
  const auto add = [&](std::size_t from, std::size_t to) {
    if (holders[to].size() > 0) {
      add_route(
          routes, own_part, from, to, id,
          overlap(owners[from], held_slices(outline.buffers[id], outline.extent, holders[to])));
    }
  };
  for (std::size_t other = 0; other < owners.size(); ++other) {
    if (other != own_part) {
      add(own_part, other);
      add(other, own_part);
    }
  }
}

}  // namespace

std::vector<std::size_t> members_of(const Layout& layout) {
  std::vector<std::size_t> members;
  for (std::size_t part = 0; part < layout.size(); ++part) {
    if (layout[part].size() > 0) {
      members.push_back(part);
    }
  }
  return members;
}

Routes routes_after(const Phase& phase, const Outline& outline, const Layout& layout,
                    std::size_t own_part) {
  Routes routes{.members = members_of(layout)};
  for (const BufferId id : phase.shares) {
    if (const Buffer& buffer = outline.buffers.at(id);
        buffer.distribution == Distribution::partitioned) {
      add_slice_routes(routes, own_part, outline, id, layout, layout);
    } else if (is_reduced(buffer) && routes.members.size() > 1) {
      routes.reductions.push_back(id);
    }
  }
  return routes;
}

Routes routes_between(const Layout& before, const Layout& after, const Outline& outline,
                      std::size_t own_part) {
  Routes routes;
  const std::size_t donor = members_of(before).at(0);
  for (BufferId id = 0; id < outline.buffers.size(); ++id) {
    const Buffer& buffer = outline.buffers[id];
    if (buffer.access == Access::read_only) {
      continue;
    }
    if (buffer.distribution == Distribution::partitioned) {
      add_slice_routes(routes, own_part, outline, id, before, after);
      continue;
    }
    for (const std::size_t part : members_of(after)) {
      if (before[part].size() == 0) {
        add_route(routes, own_part, donor, part, id, {0, outline.extent});
      }
    }
  }
  return routes;
}

Routes routes_of_outputs(const Outline& outline, const Layout& layout, std::size_t own_part) {
  Routes routes;
  const std::vector<std::size_t> members = members_of(layout);
  for (const BufferId id : outline.outputs) {
    if (outline.buffers[id].distribution != Distribution::partitioned) {
      add_route(routes, own_part, members.at(0), judging_part, id, {0, outline.extent});
      continue;
    }
    for (const std::size_t part : members) {
      add_route(routes, own_part, part, judging_part, id, layout[part]);
    }
  }
  return routes;
}

std::vector<Range> boundaries_first(Range part, const Routes& routes, std::size_t own_part,
                                    std::int64_t granularity) {
  Range interior = part;
  // The cuts lie between tiles, so that the stretches launch no more work-groups than the part.
  for (const auto& [peer, buffer, slices] : routes.sends) {
    if (peer < own_part) {
      const std::int64_t tiles = groups_for(slices.end - part.begin, granularity);
      interior.begin = std::max(interior.begin, part.begin + tiles * granularity);
    } else {
      const std::int64_t tiles = (slices.begin - part.begin) / granularity;
      interior.end = std::min(interior.end, part.begin + tiles * granularity);
    }
  }
  if (interior.size() <= 0) {
    return {part};
  }
  std::vector<Range> stretches{{part.begin, interior.begin}, {interior.end, part.end}, interior};
  std::erase_if(stretches, [](Range stretch) { return stretch.size() == 0; });
  return stretches;
}

}  // namespace portune::worker::splitting
