#include "orchestrator/nightly/contest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/history.hpp"
#include "core/sizes/variants.hpp"
#include "orchestrator/nightly/lineup.hpp"
#include "orchestrator/problem_request.hpp"
#include "orchestrator/tuning/counting.hpp"
#include "orchestrator/tuning/priors.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

/// A night's precision comes from the number of its heats, and little from their length.
constexpr Seconds heat_race_time{0.1};

// A search of a few configurations is a quick check, which its races should not outlast.

Seconds race_time_for(std::optional<std::uint64_t> budget, Seconds usual) {
  constexpr Seconds for_each_configuration{0.02};
  return budget ? std::min(static_cast<double>(*budget) * for_each_configuration, usual) : usual;
}

std::size_t heats_for(std::optional<std::uint64_t> budget) {
  return budget && *budget <= default_heats ? analysis::fewest_heats : default_heats;
}

}  // namespace

TuningPlan plan_entry(const SuiteEntry& entry, const NightOptions& options,
                      const std::string& job) {
  const SuiteSettings& settings = entry.settings;
  worker::ProblemRequest request = request_for(entry.problem, settings.sizes);
  request.inputs = entry.inputs;
  request.arguments = entry.arguments;
  ProblemBundle bundle = worker::gather_problem(request);
  ProblemDescription description = worker::describe_problem(bundle);
  if (entry.name) {
    description.name = *entry.name + variant_suffix(description.identity);
  }
  // A session stores the bundle's text files, so the verdicts follow from the run alone.
  if (options.heats != 0U) {
    bundle.files[analysis::threshold_file] =
        fmt::format("{}", settings.threshold.value_or(analysis::default_threshold));
  }
  TuningPlan plan = plan_tuning({.problem = entry.problem,
                                 .budget = settings.budget,
                                 .seed = options.seed,
                                 // Heats go by time, whatever goal the file has.
                                 .objective = metric::time,
                                 .measuring = options.measuring},
                                std::move(bundle), description);
  plan.briefing.job = job;
  if (const SearchHints& hints = description.hints; hints.objective || !hints.limits.empty()) {
    plan.notes.push_back(entry.problem +
                         ": a night seeks the least time, so the file's Objective and Limits are "
                         "ignored; `portune tune` follows them");
  }
  return plan;
}

Contest::Contest(TuningPlan plan, DevicePlan devices, std::span<const Baseline> baselines,
                 std::optional<std::size_t> heats, Campaign& campaign)
    : m_plan(std::move(plan)),
      m_devices(std::move(devices)),
      m_heats(heats.value_or(heats_for(m_plan.search.budget))),
      m_campaign(campaign),
      m_own_time_limit(m_plan.time_limit) {
  for (const Baseline& baseline : baselines) {
    add_results_by_name(m_plan, baseline.run);
  }
  for (const DeviceClass& device_class : classes_in(m_devices.devices)) {
    const PlannedDevice& device = first_of(m_devices.devices, device_class);
    std::vector<Values>& winners = m_last_winners.emplace_back();
    for (const Baseline& baseline : baselines) {
      if (std::optional<Values> winner = last_winner(
              m_plan, baseline.run, {device_class, device.host, device.placed.info.address})) {
        winners.push_back(std::move(*winner));
      }
    }
  }
  m_losses.resize(m_last_winners.size());
}

void Contest::search(std::optional<Deadlines> deadlines) {
  bool has_own_limit = false;
  if (m_own_time_limit) {
    const Seconds now = m_campaign.since_start.elapsed();
    const Deadlines own = deadlines_between(now, now + *m_own_time_limit);
    has_own_limit = !deadlines || own.search < deadlines->search;
    if (has_own_limit) {
      deadlines = {own.search, std::min(own.end, deadlines.value_or(own).end)};
    }
  }
  if (deadlines) {
    m_plan.time_limit = deadlines->search;
  }
  const SessionOutcome outcome = run({.entrants = m_last_winners, .deadlines = deadlines});
  m_problem = outcome.problem;
  m_was_cut_short = outcome.out_of_time && !has_own_limit;
}

void Contest::hold_heat(std::optional<Seconds> end) {
  const std::vector<Values> all = lineup();
  Agenda agenda{.kind = Agenda::Kind::heat};
  for (const ClassId id : class_ids()) {
    const HeatTally so_far = tally(m_campaign.writer.run(), m_problem, id, all);
    const bool is_due = m_heats > 0 && (so_far.heats < m_heats || !so_far.is_current);
    agenda.entrants.push_back(is_due ? so_far.runners : std::vector<Values>());
  }
  race(std::move(agenda), end);
}

void Contest::hold_recheck(std::span<const analysis::Comparison> comparisons,
                           std::optional<Seconds> end) {
  const std::vector<Values> all = lineup();
  Agenda agenda{.kind = Agenda::Kind::recheck};
  for (const ClassId id : class_ids()) {
    const HeatTally so_far = tally(m_campaign.writer.run(), m_problem, id, all);
    const bool is_slow = std::ranges::any_of(comparisons, [&](const auto& comparison) {
      return looks_slow(comparison) && comparison.tonight->problem == m_problem &&
             comparison.tonight->device_class == id;
    });
    agenda.entrants.push_back(is_slow && so_far.rechecks < m_heats ? so_far.runners
                                                                   : std::vector<Values>());
  }
  race(std::move(agenda), end);
}

void Contest::count(std::optional<Seconds> end) {
  count_operations(m_plan, m_problem, end, m_campaign);
}

std::vector<std::string> Contest::troubles() const {
  std::vector<std::string> all = m_losses;
  std::erase(all, "");
  if (all.empty() && m_campaign.writer.run().results(m_problem).row.empty()) {
    all.emplace_back("it was stopped before it had a result");
  }
  return all;
}

void Contest::race(Agenda agenda, std::optional<Seconds> end) {
  for (std::size_t i = 0; i < m_losses.size(); ++i) {
    // What made it lose its devices would do so again.
    if (!m_losses[i].empty()) {
      agenda.entrants[i].clear();
    }
  }
  if (std::ranges::all_of(agenda.entrants, &std::vector<Values>::empty)) {
    return;
  }
  agenda.turn = m_races++;
  if (end) {
    agenda.deadlines = {*end, *end};
  }
  const Stopwatch watch;
  run(agenda);
  m_heat_time = watch.elapsed();
}

SessionOutcome Contest::run(const Agenda& agenda) {
  const bool is_search = agenda.kind == Agenda::Kind::search;
  m_plan.briefing.settings.race_time = race_time_for(
      m_plan.search.budget, is_search ? worker::MeasuringSettings().race_time : heat_race_time);
  m_campaign.fleet.deploy(m_devices);
  SessionOutcome outcome = run_session(m_plan, agenda, m_campaign);
  for (std::size_t i = 0; i < m_losses.size(); ++i) {
    const ClassProgress& progress = outcome.classes[i];
    const bool took_part = is_search || !agenda.entrants[i].empty();
    if (took_part && !progress.complete && !progress.has_devices) {
      m_losses[i] = fmt::format("no device is left for {}: {}", progress.label,
                                progress.loss ? progress.loss->reason : "its rank is lost");
    } else if (took_part) {
      m_losses[i].clear();
    }
  }
  return outcome;
}

std::vector<Values> Contest::lineup() const {
  std::vector<Values> last_winners;
  for (const std::vector<Values>& of_class : m_last_winners) {
    last_winners.insert(last_winners.end(), of_class.begin(), of_class.end());
  }
  return lineup_of(m_campaign.writer.run(), m_problem, last_winners);
}

std::vector<ClassId> Contest::class_ids() const {
  std::vector<ClassId> ids;
  for (const DeviceClass& device_class : classes_in(m_devices.devices)) {
    ids.push_back(analysis::find_class(m_campaign.writer.run(), device_class).value());
  }
  return ids;
}

}  // namespace portune::orchestrator
