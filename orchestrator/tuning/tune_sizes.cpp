#include "orchestrator/tuning/tune_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/sizes.hpp"
#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/digest.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/tuning/counting.hpp"
#include "orchestrator/tuning/preparation.hpp"
#include "orchestrator/tuning/priors.hpp"
#include "orchestrator/tuning/pruning.hpp"
#include "orchestrator/tuning/resume.hpp"
#include "orchestrator/tuning/sensors.hpp"
#include "orchestrator/tuning/size_plan.hpp"

namespace portune::orchestrator {
namespace {

/// Of the drawn sizes. The first ones are spread over the whole of the ranges.
constexpr std::uint64_t usually_explored_draws = 12;
/// Shared by the races of all sizes, as far as each gets the least.
constexpr Seconds time_for_all_races{5};
constexpr Seconds least_race_time{0.05};

struct Stop {
  /// A position in ManySizes::problems.
  std::size_t size = 0;
  Visit visit = Visit::explore;

  [[nodiscard]] bool is_long() const {
    return visit == Visit::explore || visit == Visit::explore_first;
  }
};

std::vector<Stop> itinerary_for(const ManySizes& sizes, bool learns) {
  const std::size_t count = sizes.problems.size();
  const auto listed = static_cast<std::uint64_t>(std::ranges::count_if(
      sizes.problems, [](const worker::SizedProblem& problem) { return !problem.size.is_drawn; }));
  const std::uint64_t explored =
      sizes.explored.value_or(learns ? listed + usually_explored_draws : count);
  std::vector<Stop> stops;
  for (std::size_t size = 0; size < count; ++size) {
    const Visit whole = learns && size + 1 < count ? Visit::explore_first : Visit::explore;
    stops.push_back({size, size < explored ? whole : Visit::sample});
  }
  for (std::size_t size = 0; size < count; ++size) {
    if (stops[size].visit == Visit::explore_first) {
      stops.push_back({size, Visit::explore_again});
    }
  }
  return stops;
}

/// Makes the plan for each size. They share a job, and so the workers' caches.
class SizePlanner {
 public:
  SizePlanner(const TuneOptions& options, const ManySizes& sizes)
      : m_options(options), m_sizes(sizes), m_job(unique_name()) {}

  /// Throws InputError if there is nothing to tune at that size.
  [[nodiscard]] TuningPlan plan(std::size_t size) const {
    const worker::SizedProblem& problem = m_sizes.problems[size];
    ProblemBundle bundle = m_sizes.bundle_at(problem.size);
    mark_as_one_of_many(bundle);
    TuningPlan plan = plan_tuning(m_options, std::move(bundle), problem.description);
    plan.briefing.job = m_job;
    // One configuration at many sizes is a table to fill, not a kernel to look into.
    plan.alone = plan.briefing.settings.keep_builds = false;
    plan.search.finals = true;
    Seconds& race_time = plan.briefing.settings.race_time;
    race_time = std::clamp(time_for_all_races / static_cast<double>(m_sizes.problems.size()),
                           std::min(least_race_time, race_time), race_time);
    return plan;
  }

  /// That of the first size that has one.
  [[nodiscard]] TuningPlan any_plan() const {
    for (std::size_t size = 0;; ++size) {
      try {
        return plan(size);
      } catch (const InputError&) {
        if (size + 1 == m_sizes.problems.size()) {
          throw;
        }
      }
    }
  }

 private:
  const TuneOptions& m_options;
  const ManySizes& m_sizes;
  std::string m_job;
};

/// As `is_same_code`, whatever their variants.
bool is_of_family(ProblemRecord stored, const ProblemRecord& example) {
  if (family_name(stored) == family_name(example)) {
    stored.name = example.name;
  }
  return analysis::is_same_code(stored, example);
}

bool has_lost_all_devices(const SessionOutcome& outcome) {
  return std::ranges::all_of(outcome.classes, [](const ClassProgress& progress) {
    return !progress.has_devices &&
           (!progress.loss || progress.loss->cause == worker::DeviceLost::Cause::system);
  });
}

/// Leads the sessions, one for each stop.
class Tour {
 public:
  Tour(const TuneOptions& options, const ManySizes& sizes, const SizePlanner& planner,
       const TuningPlan& example, Campaign& campaign, SizesObserver& observer)
      : m_options(options),
        m_sizes(sizes),
        m_planner(planner),
        m_example(example),
        m_campaign(campaign),
        m_observer(observer),
        m_run(campaign.writer.run()),
        m_first_row(m_run.result_count()),
        m_end(example.time_limit ? std::optional(search_time(example)) : std::nullopt),
        m_stops(itinerary_for(sizes, uses_priors(example.search.strategy))),
        m_experience(m_run, example.search.goal),
        m_outcome{.sizes = std::vector<std::optional<SizeOutcome>>(sizes.problems.size())} {
    for (ProblemId problem = 0; problem < m_run.problems().size(); ++problem) {
      if (is_of_family(m_run.problems()[problem], example.problem)) {
        m_experience.learn(problem);
      }
    }
  }

  [[nodiscard]] SizesOutcome run() {
    for (std::span stops(m_stops); !stops.empty() && stop_signal() == 0; stops = stops.subspan(1)) {
      if (m_end && m_campaign.since_start.elapsed() >= *m_end) {
        m_outcome.out_of_time = true;
        break;
      }
      call_at(stops);
      if (const auto& last = m_outcome.sizes[stops.front().size];
          last && has_lost_all_devices(*last)) {
        break;
      }
    }
    return std::move(m_outcome);
  }

 private:
  /// At the first of the stops that are left.
  void call_at(std::span<const Stop> stops) {
    const Stop& stop = stops.front();
    std::optional<TuningPlan> plan = plan_for(stop);
    if (!plan || (stop.visit == Visit::explore_again && !plan->search.budget &&
                  !m_experience.has_news_for(plan->problem))) {
      return;
    }
    m_observer.begin_size(
        fmt::format("{} {} of {}{}, {}", m_sizes.noun(), stop.size + 1, m_sizes.problems.size(),
                    stop.visit == Visit::explore_again ? " again" : "",
                    coordinates_of(plan->problem.identity, plan->problem.sizes)),
        stop.is_long());
    const std::uint64_t space_size = plan->space.size();
    SessionOutcome outcome = run_session(*plan, prepare(*plan, stops), m_campaign);
    m_experience.learn(outcome.problem);
    m_observer.end_size(outcome);
    m_outcome.out_of_time = m_outcome.out_of_time || outcome.out_of_time;
    m_outcome.sizes[stop.size] = {std::move(outcome), space_size};
  }

  [[nodiscard]] std::optional<TuningPlan> plan_for(const Stop& stop) const {
    try {
      TuningPlan plan = m_planner.plan(stop.size);
      gather_like(plan, m_example);
      return plan;
    } catch (const InputError& error) {
      const ProblemDescription& problem = m_sizes.problems[stop.size].description;
      m_observer.note(fmt::format("{} is left out: {}",
                                  coordinates_of(problem.identity, problem.sizes), error.what()));
      return std::nullopt;
    }
  }

  [[nodiscard]] Agenda prepare(TuningPlan& plan, std::span<const Stop> stops) const {
    const Stop& stop = stops.front();
    const std::vector<PlannedDevice>& devices = m_campaign.fleet.devices();
    m_observer.note_all(plan.notes);
    settle_default(plan, m_campaign);
    m_observer.note_all(staleness_notes(m_run, plan, devices));
    if (stop.is_long()) {
      m_observer.note_all(add_prior_files(plan, m_options.priors));
    }
    Agenda agenda{
        .entrants = apply_experience(plan, stop.visit, m_experience, m_run, classes_in(devices)),
        .deadlines = deadlines_for(plan, stops),
        .is_sequel = !stop.is_long(),
        .is_past_danger = m_run.result_count() > m_first_row};
    if (m_options.prune && stop.visit != Visit::sample) {
      agenda.excluded = prune(plan, devices, m_observer, m_campaign.since_start);
    }
    return agenda;
  }

  /// Long searches share their time equally, and leave half of it to any sizes that are sampled.
  [[nodiscard]] std::optional<Deadlines> deadlines_for(const TuningPlan& plan,
                                                       std::span<const Stop> stops) const {
    if (!m_end) {
      return std::nullopt;
    }
    const Seconds now = m_campaign.since_start.elapsed();
    const bool samples = std::ranges::count(stops, Visit::sample, &Stop::visit) > 0;
    const auto shares = static_cast<double>(std::ranges::count_if(stops, &Stop::is_long));
    const Seconds own_end =
        stops.front().is_long() ? now + (*m_end - now) / (samples ? 2 * shares : shares) : *m_end;
    return Deadlines{leave_time_for_readings(plan, deadlines_between(now, own_end)).search, *m_end};
  }

  const TuneOptions& m_options;
  const ManySizes& m_sizes;
  const SizePlanner& m_planner;
  const TuningPlan& m_example;
  Campaign& m_campaign;
  SizesObserver& m_observer;
  const Run& m_run;
  Row m_first_row;
  std::optional<Seconds> m_end;
  std::vector<Stop> m_stops;
  Experience m_experience;
  SizesOutcome m_outcome;
};

bool was_completed(const std::optional<SizeOutcome>& outcome) {
  return outcome && std::ranges::all_of(outcome->classes, &ClassProgress::complete);
}

}  // namespace

SizesOutcome tune_sizes(const TuneOptions& options, const ManySizes& sizes, Cluster& cluster,
                        SizesObserver& observer, const Stopwatch& since_start) {
  observer.note_all(sizes.notes);
  const SizePlanner planner(options, sizes);
  TuningPlan example = planner.any_plan();
  if (options.prune) {
    require_prunable(example.space);
  }
  DevicePlan devices = prepare_devices(options, example, cluster, observer, since_start);
  auto writer = std::make_unique<store::RunWriter>(options.output);
  observer.note_all(writer->notes());
  Fleet fleet(cluster, std::move(devices));
  Campaign campaign{cluster, fleet, *writer, observer, since_start, options.command_line};

  SizesOutcome outcome = Tour(options, sizes, planner, example, campaign, observer).run();
  cluster.dismiss();
  for (std::size_t size = 0; example.briefing.settings.counters && size < outcome.sizes.size();
       ++size) {
    if (const std::optional<SizeOutcome>& session = outcome.sizes[size]) {
      count_operations(planner.plan(size), session->problem, example.time_limit, campaign);
    }
  }
  conclude(campaign, std::ranges::all_of(outcome.sizes, was_completed));
  outcome.writer = std::move(writer);
  return outcome;
}

}  // namespace portune::orchestrator
