#include "worker/split/part/runner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "worker/executor/preview.hpp"

namespace portune::worker::splitting {

Runner::Runner(const Site& site, const Values& configuration, const Outline& outline,
               Postbox& postbox)
    : m_site(site),
      m_configuration(configuration),
      m_outline(outline),
      m_postbox(postbox),
      m_programs(Builder(site).build_if_launchable({configuration})),
      m_buffers(site, outline),
      m_home(outline.buffers.size()) {}

answer::Progress Runner::run(const order::Leg& leg) {
  m_postbox.settle();
  m_times = {};
  m_since_charge.lap();
  if (leg.previous.empty()) {
    start(leg);
  } else if (leg.previous != leg.layout) {
    change_layout(leg);
  }
  if (leg.layout.at(m_postbox.own_part()).size() == 0) {
    return {m_times, m_clock.elapsed()};
  }

  std::vector<double> steps_ms = run_steps(leg.steps);
  if (!leg.is_last) {
    m_postbox.alert_rank();
  } else if (leg.host_transfers) {
    for (const Route& route : make_home_for_outputs(leg.layout)) {
      m_buffers.fetch(route.buffer, route.slices, m_home[route.buffer]);
    }
    m_site.device->finish();
    charge(m_times.transferring);
  }
  return {m_times, m_clock.elapsed(), std::move(steps_ms)};
}

void Runner::run_alone(const Values& configuration) {
  const BuiltPrograms programs = Builder(m_site).build_if_launchable({configuration});
  // A run that failed halfway may have left launches behind.
  m_site.device->finish();
  m_buffers.reset(m_site.whole());
  RunQueue(m_site, m_buffers, programs, configuration).run_all();
}

Activity Runner::observe(Activity activity) {
  if (m_specialising) {
    m_specialised += std::exchange(m_specialising, std::nullopt)->elapsed();
  }
  if (activity == Activity::specialising) {
    m_specialising.emplace();
  }
  // Each change wakes the rank, which must not happen for every copy.
  return m_stepping && activity == Activity::driver ? Activity::running : activity;
}

void Runner::start(const order::Leg& leg) {
  const Range part = leg.layout.at(m_postbox.own_part());
  m_trespass_before_move.reset();
  m_stages.clear();
  if (part.size() > 0) {
    m_buffers.reset(part);
    lay_out_stages(leg);
  }
  warm_up(part);
  if (leg.host_transfers) {
    // The first touch of a page is no part of a transfer.
    make_home_for_outputs(leg.layout);
  }
  // Those that came early have gone to sleep, and leave the first meeting late.
  m_postbox.meet_all();
  m_postbox.meet_all();
  charge(m_times.waiting);
  m_times = {};
  m_clock.lap();
  if (leg.host_transfers && part.size() > 0) {
    m_buffers.load_inputs();
    m_site.device->finish();
    charge(m_times.transferring);
  }
}

void Runner::change_layout(const order::Leg& leg) {
  const std::size_t own = m_postbox.own_part();
  Exchange handover(routes_between(leg.previous, leg.layout, m_outline, own), m_buffers, m_postbox);
  handover.fetch();
  m_site.device->finish();
  handover.send();
  if (leg.previous[own].size() > 0 && !m_trespass_before_move && !m_buffers.guards_are_intact()) {
    m_trespass_before_move = m_buffers.find_trespass();
  }
  if (const Range part = leg.layout[own]; part.size() > 0) {
    if (leg.previous[own].size() == 0) {
      m_buffers.reset(part);
    } else if (part != leg.previous[own]) {
      m_buffers.relocate(part);
    }
    lay_out_stages(leg);
  }
  handover.receive();
  m_site.device->finish();
  m_postbox.take_waiting_time();
  charge(m_times.moving);
}

void Runner::lay_out_stages(const order::Leg& leg) {
  const std::size_t own = m_postbox.own_part();
  m_stages.clear();
  for (const Phase& phase : m_outline.plan.phases) {
    Routes routes = routes_after(phase, m_outline, leg.layout, own);
    std::vector<Range> stretches =
        leg.overlap && can_overlap(m_outline, phase)
            ? boundaries_first(leg.layout[own], routes, own, m_outline.granularity)
            : std::vector{leg.layout[own]};
    m_stages.push_back({Exchange(std::move(routes), m_buffers, m_postbox), std::move(stretches)});
  }
}

// Whole steps on real data, since a kernel may take addresses from what the one before it wrote.
void Runner::warm_up(Range part) {
  const std::int64_t count = m_outline.plan.steps;
  std::set<std::int64_t> steps{0, 1, count - 1};
  std::erase_if(steps, [&](std::int64_t step) { return step >= count; });
  std::int64_t last_needed = m_is_cold && part.size() > 0 ? 0 : -1;
  for (const std::int64_t step : steps) {
    last_needed = meet_launches_of(step) ? step : last_needed;
  }
  bool has_run = false;
  for (const std::int64_t step : steps) {
    if (!m_postbox.meet_all(step <= last_needed)) {
      break;
    }
    if (part.size() > 0) {
      run_steps({step, step + 1});
      has_run = true;
    }
  }
  if (has_run) {
    m_buffers.reset(part);
    m_is_cold = false;
  }
}

bool Runner::meet_launches_of(std::int64_t step) {
  const std::size_t known = m_known_launches.size();
  for (std::size_t phase = 0; phase < m_stages.size(); ++phase) {
    for (const Range stretch : m_stages[phase].stretches) {
      for (const Launch& launch : launches_in(m_site.workload, m_site.declaration, m_configuration,
                                              {step, phase}, m_buffers.part(), stretch)) {
        if (Launch stand_in = m_site.device->stand_in_for(launch);
            std::ranges::find(m_known_launches, stand_in) == m_known_launches.end()) {
          m_known_launches.push_back(std::move(stand_in));
        }
      }
    }
  }
  return m_known_launches.size() > known;
}

std::vector<double> Runner::run_steps(Range steps) {
  constexpr std::size_t most_reported = 64;
  const auto busy = [&] { return m_times.computing + m_times.exchanging; };
  std::vector<double> steps_ms;
  m_stepping = true;
  RunQueue queue(m_site, m_buffers, m_programs, m_configuration);
  for (std::int64_t step = steps.begin; step < steps.end; ++step) {
    const Milliseconds before = busy();
    for (std::size_t phase = 0; phase < m_stages.size(); ++phase) {
      run_stage(queue, {step, phase});
    }
    if (busy() > before && steps_ms.size() < most_reported) {
      steps_ms.push_back((busy() - before).count());
    }
  }
  finish_computing();
  m_stepping = false;
  return steps_ms;
}

void Runner::run_stage(RunQueue& queue, Position position) {
  auto& [exchange, stretches] = m_stages[position.phase];
  const std::vector<Memory*> unswapped(m_buffers.live().begin(), m_buffers.live().end());
  const auto compute = [&](Range stretch) {
    m_buffers.undo_swaps(unswapped);
    queue.run_phase(position, stretch);
  };
  const std::size_t early = std::max<std::size_t>(stretches.size() - 1, 1);
  std::ranges::for_each(std::span(stretches).first(early), compute);
  if (exchange.is_empty()) {
    return;
  }
  exchange.fetch();
  finish_computing();
  exchange.send();
  if (early < stretches.size()) {
    m_postbox.step_away();
    charge(m_times.exchanging);
    compute(stretches.back());
    finish_computing();
  }
  exchange.receive();
  charge(m_times.exchanging);
}

std::vector<Route> Runner::make_home_for_outputs(const Layout& layout) {
  std::vector<Route> routes = routes_of_outputs(m_outline, layout, m_postbox.own_part()).sends;
  for (const Route& route : routes) {
    m_home[route.buffer].resize(m_buffers.bytes_in(route.buffer, route.slices));
  }
  return routes;
}

void Runner::finish_computing() {
  m_times.kernels += m_site.device->finish();
  charge(m_times.computing);
}

void Runner::charge(Milliseconds& account) {
  const Seconds waited = m_postbox.take_waiting_time();
  const Seconds specialised = std::exchange(m_specialised, {});
  account += m_since_charge.lap() - waited - specialised;
  m_times.waiting += waited;
  m_times.compiling += specialised;
}

}  // namespace portune::worker::splitting
