#include "worker/program/program_bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/support/statistics.hpp"
#include "worker/children/process.hpp"
#include "worker/executor/sampling.hpp"
#include "worker/program/text_comparison.hpp"

namespace portune::worker {
namespace {

/// So many that cannot be started or timed, before any that can, show that none will.
constexpr int most_untimed = 3;

/// What the group of the last match holds.
std::optional<std::string_view> text_read(const program::Reading& reading, const ProgramRun& run) {
  const auto output = run.outputs.find(reading.output);
  if (output == run.outputs.end()) {
    return std::nullopt;
  }
  const std::vector<program::Pattern::Match> matches = reading.pattern.matches_in(output->second);
  return matches.empty() ? std::nullopt : std::optional(matches.back().first_group);
}

std::string no_match(const program::Reading& reading) {
  return reading.place.locate(
      fmt::format("'{}' matches no line of {}", reading.pattern.text(), reading.output));
}

Seconds total_of_ms(std::span<const double> times_ms) {
  return Milliseconds(std::accumulate(times_ms.begin(), times_ms.end(), 0.0));
}

}  // namespace

ProgramBench::ProgramBench(const Workshop& workshop, reply::Beat& beat)
    : m_workshop(workshop),
      m_rules(workshop.specification().outputs),
      m_beat(beat),
      m_judge(m_rules),
      m_notes(m_judge.notes()) {}

Reply ProgramBench::serve(const request::AdoptBaseline& request) {
  Reply outcome = attempt([&] {
    // If the default cannot be timed, there is no need to hear of others.
    m_untimed = most_untimed;
    Entrant baseline = enter(request.candidate);
    const ProgramRun first = run_once(baseline);
    std::ignore = time_in(first);
    m_judge.adopt(first.outputs);
    const ProgramRun second = run_once(baseline);
    if (const std::optional<std::string> fault = m_judge.find_fault(first.outputs)) {
      throw ConfigurationFailure(Status::wrong_result, *fault);
    }
    if (const std::optional<std::string> fault = m_judge.find_fault(second.outputs)) {
      throw ConfigurationFailure(
          Status::wrong_result,
          "a second run differs from the first, which a Check's Ignore or Tolerance could allow: " +
              *fault);
    }
    return reply::Done{m_judge.notes()};
  });
  if (!std::holds_alternative<reply::Done>(outcome)) {
    m_judge.forget_adopted();
    m_untimed = 0;
  }
  return outcome;
}

Reply ProgramBench::serve(const request::Measure& request) {
  return attempt([&]() -> Reply {
    Entrant entrant = enter(request.candidate);
    if (!m_judge.is_ready()) {
      return reply::Unverifiable{};
    }
    // Another executor, or an earlier session, may have shown that the file is in order.
    m_has_timed = m_has_timed || std::isfinite(request.to_beat.kernels_ms);
    const bool by_own_time = m_workshop.settings().timer == Timer::kernels;
    // Each run is a new process, so none would be warmed up by another.
    while (!has_enough_samples(
        {.warm_up_ms = std::numeric_limits<double>::infinity(),
         .samples_ms = deciding_samples(entrant),
         .spent = entrant.spent,
         .incumbent_ms = by_own_time ? request.to_beat.kernels_ms : request.to_beat.host_ms})) {
      take_sample(entrant);
    }
    return report({&entrant, 1});
  });
}

Reply ProgramBench::serve(const request::Race& request) {
  return attempt([&]() -> Reply {
    if (!m_judge.is_ready()) {
      return reply::Unverifiable{};
    }
    m_has_timed = true;
    std::vector<Entrant> entrants;
    for (const Candidate& candidate : request.candidates) {
      m_beat.candidate = static_cast<std::uint32_t>(entrants.size());
      entrants.push_back(enter(candidate));
    }
    run_race(
        m_workshop.settings(), entrants.size(),
        [&](std::size_t index) { return deciding_samples(entrants[index]); },
        [&](std::size_t index) {
          m_beat.candidate = static_cast<std::uint32_t>(index);
          take_sample(entrants[index]);
        });
    return report(entrants);
  });
}

Reply ProgramBench::attempt(const std::function<Reply()>& work) {
  m_beat.candidate = 0;
  m_was_killed = false;
  if (m_workshop.specification().reference && !m_judge.is_ready()) {
    run_reference();
  }
  try {
    return work();
  } catch (const ConfigurationFailure& failure) {
    return reply::Failed{.status = failure.status(),
                         .reason = failure.what(),
                         .candidate = m_beat.candidate,
                         .in_doubt = m_was_killed};
  }
}

// Not while the executor opens, since it may then be paused, and others may be timed beside it.
void ProgramBench::run_reference() {
  const MeasuringSettings& settings = m_workshop.settings();
  try {
    const BuiltRecipe built = m_workshop.prepare(m_workshop.specification().reference.value(), {});
    // It is often far slower than any configuration.
    const ProgramRun run =
        m_workshop.run(built, std::max(settings.launch_timeout, settings.compile_timeout));
    if (!run.result.succeeded()) {
      throw ConfigurationFailure(Status::runtime_failed, reason_for(built, run));
    }
    m_judge.adopt(run.outputs);
  } catch (const ConfigurationFailure& failure) {
    throw InputError(fmt::format("the program's Reference fails: {}", failure.what()));
  }
  m_notes = m_judge.notes();
}

ProgramBench::Entrant ProgramBench::enter(const Candidate& candidate) const {
  return {m_workshop.prepare(m_workshop.specification().recipe, candidate)};
}

ProgramRun ProgramBench::run_once(const Entrant& entrant) {
  using End = CommandResult::End;
  ProgramRun run = m_workshop.run(entrant.built, m_workshop.settings().launch_timeout);
  const CommandResult& result = run.result;
  if (result.succeeded()) {
    return run;
  }
  const std::string reason = reason_for(entrant.built, run);
  if (result.end == End::not_started) {
    fail_or_give_up(reason);
  }
  m_was_killed = result.end == End::signalled && is_sent_from_outside(result.code);
  if (result.end == End::exited && std::ranges::count(m_rules.wrong_statuses, result.code) > 0) {
    throw ConfigurationFailure(Status::wrong_result, reason);
  }
  throw ConfigurationFailure(
      result.end == End::timed_out ? Status::timeout : Status::runtime_failed, reason);
}

void ProgramBench::take_sample(Entrant& entrant) {
  const Stopwatch stopwatch;
  const ProgramRun run = run_once(entrant);
  if (const std::optional<std::string> fault = m_judge.find_fault(run.outputs)) {
    // A pattern that is amiss leaves the time among what is compared.
    if (m_rules.time && !m_has_timed) {
      std::ignore = time_in(run);
    }
    throw ConfigurationFailure(Status::wrong_result, *fault);
  }
  entrant.samples_ms.push_back(time_in(run));
  entrant.walls_ms.push_back(Milliseconds(run.result.wall).count());
  for (const program::CounterReading& counter : m_rules.counters) {
    const std::optional<double> value = printed_number(text_read(counter, run).value_or(""));
    if (value && std::isfinite(*value)) {
      entrant.counters[counter.name].push_back(*value);
    }
  }
  entrant.spent += stopwatch.elapsed();
}

double ProgramBench::time_in(const ProgramRun& run) {
  const double wall_ms = Milliseconds(run.result.wall).count();
  const std::optional<program::TimeReading>& reading = m_rules.time;
  if (!reading) {
    m_has_timed = true;
    return wall_ms;
  }
  const std::optional<std::string_view> text = text_read(*reading, run);
  if (!text) {
    fail_or_give_up(no_match(*reading));
  }
  const double time_ms = printed_number(*text).value_or(0) * reading->unit_ms;
  if (!std::isfinite(time_ms) || time_ms <= 0) {
    fail_or_give_up(reading->place.locate(
        fmt::format("it finds '{}', and a time must be a number above 0", one_line(*text))));
  }
  m_has_timed = true;
  if (time_ms > 2 * wall_ms) {
    m_notes.push_back(reading->place.locate(
        "the time that it finds is longer than the whole run took; is the Unit right?"));
  }
  return time_ms;
}

void ProgramBench::fail_or_give_up(const std::string& reason) {
  if (!m_has_timed && ++m_untimed >= most_untimed) {
    throw InputError(reason);
  }
  throw ConfigurationFailure(Status::runtime_failed, reason);
}

std::span<const double> ProgramBench::deciding_samples(const Entrant& entrant) const {
  return m_workshop.settings().timer == Timer::kernels ? entrant.samples_ms : entrant.walls_ms;
}

Measurement ProgramBench::summarise(const Entrant& entrant) {
  Measurement measurement{.time_ms = median(entrant.samples_ms),
                          .samples_ms = entrant.samples_ms,
                          .wall_ms = median(entrant.walls_ms),
                          .benchmark_ms = Milliseconds(entrant.spent).count()};
  for (const program::CounterReading& counter : m_rules.counters) {
    if (const auto values = entrant.counters.find(counter.name); values != entrant.counters.end()) {
      measurement.counters.push_back(
          {counter.name, counter.unit, program_backend, median(values->second)});
    } else {
      m_notes.push_back(no_match(counter) + " with a number, so some results lack that counter");
    }
  }
  return measurement;
}

reply::Measured ProgramBench::report(std::span<const Entrant> entrants) {
  reply::Measured measured;
  for (const Entrant& entrant : entrants) {
    measured.measurements.push_back(summarise(entrant));
    measured.timing += total_of_ms(entrant.walls_ms);
  }
  measured.notes = std::exchange(m_notes, {});
  return measured;
}

}  // namespace portune::worker
