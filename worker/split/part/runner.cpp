#include "worker/split/part/runner.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "worker/executor/preview.hpp"

namespace portune::worker::split {

Runner::Runner(const Site& site, const Values& configuration, const Outline& outline,
               Postbox& postbox)
    : m_site(site),
      m_configuration(configuration),
      m_outline(outline),
      m_postbox(postbox),
      m_programs(Builder(site).build_if_launchable({configuration})),
      m_buffers(site, most_slices(outline, site.device->info().limits)),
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

  m_stepping = true;
  RunQueue queue(m_site, m_buffers, m_programs, m_configuration);
  for (std::int64_t step = leg.steps.begin; step < leg.steps.end; ++step) {
    for (std::size_t phase = 0; phase < m_stages.size(); ++phase) {
      run_stage(queue, {step, phase});
    }
  }
  finish_computing();
  m_stepping = false;

  if (!leg.is_last) {
    m_postbox.alert_rank();
  } else if (leg.host_transfers) {
    for (const Route& route : make_home_for_outputs(leg.layout)) {
      m_buffers.fetch(route.buffer, route.slices, m_home[route.buffer]);
    }
    m_site.device->finish();
    charge(m_times.transferring);
  }
  return {m_times, m_clock.elapsed()};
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
  if (part.size() > 0) {
    m_buffers.reset(part);
    lay_out_stages(leg);
    if (rehearse()) {
      m_buffers.reset(part);
    }
  }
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
        leg.overlap ? boundaries_first(leg.layout[own], phase, routes, own, m_outline.granularity)
                    : std::vector{leg.layout[own]};
    m_stages.push_back({Exchange(std::move(routes), m_buffers, m_postbox), std::move(stretches)});
  }
}

bool Runner::rehearse() {
  Device& device = *m_site.device;
  const std::int64_t steps = m_outline.plan.steps;
  if (!device.info().compiles_at_launch || steps < 1) {
    return false;
  }
  const std::size_t known = m_rehearsed.size();
  const auto rehearse_stretch = [&](Position position, Range stretch) {
    for (const Launch& launch : launches_in(m_site.workload, m_site.declaration, m_configuration,
                                            position, m_buffers.part(), stretch)) {
      if (Launch stand_in = device.stand_in_for(launch);
          std::ranges::find(m_rehearsed, stand_in) == m_rehearsed.end()) {
        m_rehearsed.push_back(stand_in);
        stand_in.arguments = launch.arguments;
        RunQueue(m_site, m_buffers, m_programs, m_configuration).launch(stand_in);
      }
    }
  };
  for (const std::int64_t step : std::set<std::int64_t>{0, steps / 2, steps - 1}) {
    for (std::size_t phase = 0; phase < m_stages.size(); ++phase) {
      for (const Range stretch : m_stages[phase].stretches) {
        rehearse_stretch({step, phase}, stretch);
      }
    }
  }
  device.finish();
  return m_rehearsed.size() > known;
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
    exchange.expect();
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

}  // namespace portune::worker::split
