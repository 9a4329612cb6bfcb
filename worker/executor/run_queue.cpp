#include "worker/executor/run_queue.hpp"

#include <fmt/core.h>

#include <utility>

#include "worker/executor/preview.hpp"

namespace portune::worker {

RunQueue::RunQueue(const Site& site, HeldBuffers& buffers, const BuiltPrograms& programs,
                   const Values& configuration)
    : m_site(site),
      m_buffers(buffers),
      m_programs(programs),
      m_configuration(site.view(configuration)),
      m_stretch(buffers.part()) {}

void RunQueue::run_phase(Position position, Range stretch) {
  m_stretch = stretch;
  m_site.pulse(Activity::running);
  m_phase_clock = {};
  m_site.workload.run(m_configuration, position, *this);
}

RunTimes RunQueue::finish() {
  m_times.kernels = m_site.device->finish();
  m_times.wall = m_run_watch.elapsed();
  m_times.stages_ms = stage_times(m_site, std::exchange(m_launched, {}));
  return m_times;
}

RunTimes RunQueue::run_all() {
  const Plan plan = m_site.workload.plan(m_configuration);
  m_site.pulse(Activity::running);
  m_run_watch.lap();
  for (std::int64_t step = 0; step < plan.steps; ++step) {
    for (std::size_t phase = 0; phase < plan.phases.size(); ++phase) {
      run_phase({step, phase});
    }
  }
  return finish();
}

void RunQueue::launch(const Launch& launch) {
  require_phase_in_time();
  require_launchable(launch, m_site);
  if (launch.program >= m_programs.size()) {
    throw std::out_of_range(fmt::format("there is no program {}", launch.program));
  }
  if (m_before_launch) {
    m_before_launch(launch);
  }
  try {
    m_site.device->enqueue(*m_programs[launch.program].module, launch, m_buffers.live());
  } catch (const ConfigurationFailure& failure) {
    // Anything but a refusal may be an earlier launch's, come to light only now.
    throw failure.status() == Status::invalid ? at_stage(m_site, launch.program, failure) : failure;
  }
  if (!m_site.stages.empty()) {
    m_launched.push_back(launch.program);
  }
  ++m_times.launches;
  m_times.tally.add(launch, m_site);
}

void RunQueue::read(BufferId id, std::size_t offset, std::span<std::byte> destination) {
  require_phase_in_time();
  m_times.transfers += m_buffers.read(id, offset, destination);
  m_times.tally.read_bytes += destination.size();
  m_site.pulse(Activity::running);
}

void RunQueue::write(BufferId id, std::size_t offset, std::span<const std::byte> source) {
  require_phase_in_time();
  m_times.transfers += m_buffers.write(id, offset, source);
  m_times.tally.written_bytes += source.size();
  m_site.pulse(Activity::running);
}

void RunQueue::require_phase_in_time() {
  constexpr int timeouts_per_phase = 100;
  const Seconds limit = timeouts_per_phase * m_site.settings.launch_timeout;
  if (m_phase_clock.now() > limit) {
    throw ConfigurationFailure(Status::timeout,
                               "one phase was still launching after " + to_text(limit));
  }
}

}  // namespace portune::worker
