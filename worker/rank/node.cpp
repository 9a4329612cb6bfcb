#include "worker/rank/node.hpp"

#include <fmt/core.h>

#include "core/support/file_io.hpp"

namespace portune::worker {
namespace {

Turns turns_in(const Scratch& scratch, std::uint32_t generation) {
  return Turns(scratch.path() / fmt::format("turns-{}", generation));
}

}  // namespace

Node::Node(const Briefing& briefing)
    : m_scratch(briefing.job),
      m_bundle_file(m_scratch.path() / fmt::format("problem-{}", gettid())),
      m_turns(turns_in(m_scratch, m_generation)),
      m_settings(briefing.settings),
      m_parameters(briefing.parameters),
      m_bindings(briefing.bindings),
      m_baselines(briefing.baselines) {
  write_file(m_bundle_file, wire::encode(briefing.bundle));
}

void Node::rearrange(const Placement& placement) {
  m_cores = placement.host_cores;
  m_generation = placement.generation;
  m_turns = turns_in(m_scratch, m_generation);
}

request::Open Node::opening(request::Role role, const DeviceInfo& device) const {
  return {.role = role, .bundle_file = m_bundle_file, .device = device, .settings = m_settings};
}

}  // namespace portune::worker
