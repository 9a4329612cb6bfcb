#include "worker/executor/bench.hpp"

#include <algorithm>
#include <utility>

#include "core/metrics/names.hpp"
#include "core/support/statistics.hpp"
#include "worker/executor/failure.hpp"
#include "worker/executor/launch_counters.hpp"
#include "worker/executor/sampling.hpp"

namespace portune::worker {
namespace {

using Restore = DeviceBuffers::Restore;
using Topic = Observatory::Topic;

/// A run this long does not notice what the run before it left in the caches.
constexpr Milliseconds outlasts_caches{20};

/// One for each name.
std::vector<Counter> means_of(std::span<const Counter> counters) {
  std::vector<Counter> means;
  for (const Counter& counter : counters) {
    const auto times = std::ranges::count(counters, counter.name, &Counter::name);
    const double share = counter.value / static_cast<double>(times);
    if (const auto known = std::ranges::find(means, counter.name, &Counter::name);
        known != means.end()) {
      known->value += share;
    } else {
      means.emplace_back(counter).value = share;
    }
  }
  return means;
}

}  // namespace

std::span<const double> Bench::Entrant::samples_by(Timer timer) const {
  if (timer == Timer::end_to_end) {
    return end_to_ends_ms;
  }
  return timer == Timer::wall ? walls_ms : samples_ms;
}

Bench::Bench(const Site& site, reply::Beat& beat, std::shared_ptr<RecentPrograms> programs)
    : m_site(site),
      m_beat(beat),
      m_buffers(*site.device, site.declaration, site.whole()),
      m_verifier(site, m_buffers),
      m_referee(site, m_buffers),
      m_builder(site, std::move(programs)),
      m_transfers(m_buffers.time_transfers()),
      m_observatory(site, beat),
      m_end_to_end(site, m_buffers) {
  // This builds the checking kernels while the first configurations compile, and tries them out.
  if (m_buffers.find_trespass()) {
    throw SystemError("the device does not keep what is written to its memory");
  }
}

Reply Bench::serve(const request::AdoptBaseline& request) {
  Reply outcome = attempt([&] {
    const Entrant baseline = enter(request.candidate);
    m_verifier.adopt(baseline.configuration, [&] {
      warm_up(baseline);
      require_no_trespass(baseline);
    });
    // It must match any references, and its own outputs a second time.
    run_from(Restore::writable, baseline, Use::untimed);
    verify(baseline);
    return reply::Done{notes()};
  });
  if (!std::holds_alternative<reply::Done>(outcome)) {
    m_verifier.forget_baseline();
  }
  return outcome;
}

Reply Bench::serve(const request::Measure& request) {
  return attempt([&]() -> Reply {
    Stopwatch stopwatch;
    Entrant entrant = enter(request.candidate);
    const RunTimes first_run = warm_up(entrant);
    verify(entrant);
    if (!m_verifier.is_ready()) {
      return reply::Unverifiable{};
    }
    const auto has_enough = [&](Timer timer, Milliseconds first, double incumbent_ms) {
      return has_enough_samples({first.count(), entrant.samples_by(timer), m_timing, incumbent_ms});
    };
    while (!has_enough(Timer::kernels, first_run.kernels, request.to_beat.kernels_ms) ||
           (m_site.settings.timer == Timer::wall &&
            !has_enough(Timer::wall, first_run.wall, request.to_beat.host_ms))) {
      take_sample(entrant, Restore::consumed);
    }
    // A race may spoil only some runs, and damage to inputs must not be laid on the next candidate.
    verify(entrant);
    if (m_site.settings.end_to_end) {
      sample_end_to_end(entrant, request.to_beat.host_ms);
    }
    entrant.spent = stopwatch.lap();
    if (m_site.settings.counters) {
      watch(entrant, Topic::counters);
    }
    if (request.meter) {
      watch(entrant, Topic::energy);
    }
    return reply::Measured{{summarise(entrant)}, m_timing, m_observatory.take_notes()};
  });
}

Reply Bench::serve(const request::Race& request) {
  return attempt([&]() -> Reply {
    if (!m_verifier.is_ready()) {
      return reply::Unverifiable{};
    }
    std::vector<Entrant> entrants;
    for (const Candidate& candidate : request.candidates) {
      turn_to(entrants.size());
      entrants.push_back(enter(candidate));
    }
    run_laps(entrants);
    watch_finalists(entrants, request.meter);
    reply::Measured measured{.timing = m_timing, .notes = m_observatory.take_notes()};
    for (const Entrant& entrant : entrants) {
      merge_counters(measured.measurements.emplace_back(summarise(entrant)).counters,
                     m_verifier.checksums());
    }
    return measured;
  });
}

Reply Bench::attempt(const std::function<Reply()>& work) {
  turn_to(0);
  m_timing = {};
  m_trespassed = false;
  const bool used = std::exchange(m_used, true);
  try {
    return work();
  } catch (const RefereeAbsent&) {
    throw;
  } catch (const std::exception& error) {
    reply::Failed failed{status_of(error), error.what(), m_beat.candidate};
    // A refusal has named its launch already.
    if (const std::string launch = std::exchange(m_beat.launch, {});
        failed.status != Status::invalid) {
      failed.reason = at_launch(launch, failed.reason);
    }
    failed.spoilt =
        m_trespassed || failed.status == Status::runtime_failed || failed.status == Status::timeout;
    if (failed.status == Status::wrong_result && !m_buffers.copies_are_intact()) {
      failed.spoilt = true;
      failed.in_doubt = used;
    }
    return failed;
  }
}

void Bench::turn_to(std::size_t candidate) {
  m_beat.candidate = static_cast<std::uint32_t>(candidate);
}

Bench::Entrant Bench::enter(const Candidate& candidate) {
  return {.configuration = candidate.configuration,
          .programs = m_builder.build_if_launchable(candidate)};
}

void Bench::prepare(Restore restore, Use use) {
  m_buffers.restore(restore);
  if (use == Use::timed && m_site.settings.cold_cache) {
    m_site.device->flush_cache();
  }
  // A run that failed halfway may have left launches behind.
  m_site.device->finish();
}

RunTimes Bench::run_from(Restore restore, const Entrant& entrant, Use use) {
  prepare(restore, use);
  return RunQueue(m_site, m_buffers, entrant.programs, entrant.configuration).run_all();
}

RunTimes Bench::warm_up(const Entrant& entrant) {
  prepare(Restore::writable, Use::untimed);
  RunQueue queue(m_site, m_buffers, entrant.programs, entrant.configuration);
  Milliseconds of_earlier_stages{};
  if (!m_site.stages.empty()) {
    queue.before_launch([&](const Launch& launch) {
      if (const std::string& name = m_site.stages[launch.program].name; name != m_beat.launch) {
        of_earlier_stages += m_site.device->finish();
        m_beat.launch = name;
        m_site.pulse(Activity::running);
      }
    });
  }
  RunTimes times = queue.run_all();
  times.kernels += of_earlier_stages;
  m_beat.launch.clear();
  return times;
}

void Bench::take_sample(Entrant& entrant, Restore restore) {
  const Stopwatch stopwatch;
  entrant.last = run_from(restore, entrant, Use::timed);
  entrant.samples_ms.push_back(entrant.last.kernels.count());
  entrant.walls_ms.push_back(entrant.last.wall.count());
  entrant.stage_samples_ms.push_back(entrant.last.stages_ms);
  m_timing += stopwatch.elapsed();
}

// In runs of their own, since copies change what the kernels find in the caches.
void Bench::sample_end_to_end(Entrant& entrant, double incumbent_ms) {
  const double warm_up_ms = time_end_to_end(entrant);
  const Stopwatch stopwatch;
  while (!has_enough_samples(
      {warm_up_ms, entrant.end_to_ends_ms, stopwatch.elapsed(), incumbent_ms})) {
    entrant.end_to_ends_ms.push_back(time_end_to_end(entrant));
  }
  verify(entrant);
}

double Bench::time_end_to_end(const Entrant& entrant) {
  const Stopwatch stopwatch;
  prepare(Restore::consumed, Use::timed);
  const Milliseconds time = m_end_to_end.time_run(entrant.programs, entrant.configuration);
  m_timing += stopwatch.elapsed();
  return time.count();
}

void Bench::run_laps(std::span<Entrant> entrants) {
  run_race(
      m_site.settings, entrants.size(),
      [&](std::size_t index) {
        return std::span(entrants[index].samples_by(m_site.settings.timer));
      },
      [&](std::size_t index) {
        turn_to(index);
        run_lap(entrants[index]);
      });
}

void Bench::run_lap(Entrant& entrant) {
  const Stopwatch stopwatch;
  if (entrant.last.kernels > outlasts_caches) {
    take_sample(entrant, Restore::writable);
  } else {
    // Checked alone, since two runs in a row would fill each other's gaps.
    const RunTimes checked = run_from(Restore::writable, entrant, Use::untimed);
    verify(entrant);
    // Checking has disturbed the caches.
    if (checked.kernels <= outlasts_caches) {
      run_from(Restore::consumed, entrant, Use::untimed);
    }
    take_sample(entrant, Restore::consumed);
  }
  verify(entrant);
  if (m_site.settings.end_to_end) {
    entrant.end_to_ends_ms.push_back(time_end_to_end(entrant));
    verify(entrant);
  }
  entrant.spent += stopwatch.elapsed();
}

void Bench::watch_finalists(std::span<Entrant> entrants, bool meter) {
  const auto watch_one = [&](std::size_t candidate, Topic topic) {
    turn_to(candidate);
    watch(entrants[candidate], topic);
  };
  const std::size_t count = entrants.size();
  for (std::size_t place = 0; m_site.settings.counters && place < count; ++place) {
    watch_one(place, Topic::counters);
  }
  if (meter) {
    // There and back again, so that the means cancel a steady rise in temperature.
    for (std::size_t turn = 0; turn < 2 * count; ++turn) {
      watch_one(turn < count ? turn : 2 * count - 1 - turn, Topic::energy);
    }
  } else if (m_site.settings.counters) {
    const auto fastest = std::ranges::min_element(
        entrants, {}, [](const Entrant& entrant) { return median(entrant.samples_ms); });
    watch_one(static_cast<std::size_t>(fastest - entrants.begin()), Topic::energy);
  }
}

void Bench::watch(Entrant& entrant, Topic topic) {
  const Stopwatch stopwatch;
  std::vector<std::string> kernels;
  bool has_outputs = false;
  const auto restore = [&] {
    has_outputs = false;
    prepare(Restore::consumed, Use::timed);
  };
  const auto run = [&] {
    kernels.clear();
    RunQueue queue(m_site, m_buffers, entrant.programs, entrant.configuration);
    queue.before_launch([&](const Launch& launch) { kernels.push_back(launch.kernel); });
    const Milliseconds time = queue.run_all().kernels;
    has_outputs = true;
    return time;
  };
  const std::vector<Counter> counters =
      m_observatory.observe(topic, {restore, run, [&] { return kernels; }});
  entrant.observed.insert(entrant.observed.end(), counters.begin(), counters.end());
  m_timing += stopwatch.elapsed();
  if (!has_outputs) {
    run_from(Restore::consumed, entrant, Use::untimed);
  }
  verify(entrant);
  entrant.spent += stopwatch.elapsed();
}

void Bench::require_no_trespass(const Entrant& entrant) {
  if (const std::optional<Flaw> trespass = m_buffers.find_trespass()) {
    m_trespassed = true;
    reject(entrant, *trespass);
  }
}

void Bench::verify(const Entrant& entrant) {
  require_no_trespass(entrant);
  if (const std::optional<Flaw> mismatch = m_verifier.find_mismatch(entrant.configuration)) {
    reject(entrant, *mismatch);
  }
  if (const std::optional<std::string> objection =
          m_referee.find_objection(entrant.configuration)) {
    throw ConfigurationFailure(Status::wrong_result, *objection);
  }
}

void Bench::reject(const Entrant& entrant, const Flaw& flaw) const {
  throw ConfigurationFailure(
      Status::wrong_result,
      flaw.description +
          (flaw.buffer ? launches_given(m_site, entrant.configuration, *flaw.buffer) : ""));
}

Measurement Bench::summarise(const Entrant& entrant) const {
  std::vector<Counter> counters = launch_counters(m_site, entrant.programs, entrant.last);
  merge_counters(counters, stage_counters(m_site, entrant.stage_samples_ms));
  merge_counters(counters, means_of(entrant.observed));
  if (m_site.settings.end_to_end) {
    counters.push_back({metric::end_to_end, "ms", "portune", median(entrant.end_to_ends_ms)});
  }
  if (const Timer timer = m_site.settings.timer; timer != Timer::kernels) {
    const Interval interval = median_interval(entrant.samples_by(timer));
    counters.push_back({metric::of(timer).low, "ms", "portune", interval.low});
    counters.push_back({metric::of(timer).high, "ms", "portune", interval.high});
  }
  return {.time_ms = median(entrant.samples_ms),
          .samples_ms = entrant.samples_ms,
          .wall_ms = median(entrant.walls_ms),
          .transfer_ms = (m_transfers + entrant.last.transfers).count(),
          .benchmark_ms = Milliseconds(entrant.spent).count(),
          .counters = std::move(counters)};
}

}  // namespace portune::worker
