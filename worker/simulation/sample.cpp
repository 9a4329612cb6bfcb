#include "worker/simulation/sample.hpp"

#include <cmath>

#include "core/counters/occupancy.hpp"

namespace portune::worker {
namespace {

/// Among more groups along an axis, the last changes a total by a few percent at most.
constexpr std::int64_t few_groups = 16;

/// The first is just before the middle of the box, and the rest fill it evenly. Steps by roots of
/// primes cannot fall in with a row's length, as a whole stride would.
Extent place_of(std::int64_t number, const Box& box) {
  const auto along = [&](double prime, std::int64_t Extent::*axis) {
    const double share = std::fmod(0.49 + static_cast<double>(number) * std::sqrt(prime), 1.0);
    return box.first.*axis +
           static_cast<std::int64_t>(share * static_cast<double>(box.groups.*axis));
  };
  return {along(2, &Extent::x), along(3, &Extent::y), along(7, &Extent::z)};
}

}  // namespace

KernelShape shape_of(const Launch& launch) {
  return {launch.program, launch.kernel, launch.group_size.x, launch.group_size.y,
          launch.group_size.z};
}

std::map<Stratum, Box> strata_of(const Launch& launch) {
  std::map<Stratum, Box> strata{{{shape_of(launch)}, {.groups = launch.groups}}};
  for (unsigned bit = 1; const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
    if (const std::int64_t last = launch.groups.*axis - 1; last > 0 && last < few_groups) {
      std::map<Stratum, Box> edges;
      for (auto& [stratum, box] : strata) {
        Box& edge = edges[{stratum.kernel, stratum.edges | bit}] = box;
        edge.first.*axis = box.groups.*axis = last;
        edge.groups.*axis = 1;
      }
      strata.merge(edges);
    }
    bit *= 2;
  }
  return strata;
}

std::vector<Pick> Sample::picks_from(const Box& box) {
  if (m_size >= m_population) {
    return {{box}};
  }
  const double stride = static_cast<double>(m_population) / static_cast<double>(m_size);
  m_passed += volume(box.groups);
  std::vector<Pick> picks;
  while ((static_cast<double>(m_taken) + 0.5) * stride < static_cast<double>(m_passed)) {
    picks.push_back({{.first = place_of(m_taken++, box)}, stride});
  }
  return picks;
}

}  // namespace portune::worker
