#include "stencil/evaluation/pass.hpp"

#include <fmt/core.h>

#include <string>

namespace portune::stencil::host {

Pass Pass::reference(const Stencil& stencil, const Run& run) {
  Pass pass(run);
  pass.m_blamed = &stencil;
  return pass;
}

Pass Pass::alternative(const Run& run, unsigned outcomes) {
  Pass pass(run);
  pass.m_outcomes = outcomes;
  return pass;
}

Pass Pass::plain(const Run& run) {
  Pass pass(run);
  pass.m_keeps_radii = false;
  return pass;
}

void Pass::fault(Place place, std::size_t lane, std::string_view cause) {
  if (m_blamed == nullptr) {
    give_up(lane);
    return;
  }
  const auto [x, y, z] = m_run.start;
  const std::string depth = m_blamed->dimensions == 3 ? fmt::format(", idz = {}", z) : "";
  m_blamed->source.refuse(place, fmt::format("{} at idx = {}, idy = {}{}", cause,
                                             x + static_cast<std::int64_t>(lane), y, depth));
}

}  // namespace portune::stencil::host
