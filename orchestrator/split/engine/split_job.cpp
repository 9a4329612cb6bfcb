#include "orchestrator/split/engine/split_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "analysis/balance/part.hpp"
#include "core/support/statistics.hpp"
#include "orchestrator/split/engine/crew.hpp"

namespace portune::orchestrator {
namespace {

namespace order = worker::splitting::order;
namespace answer = worker::splitting::answer;
using worker::splitting::judging_part;

worker::splitting::Layout layout_of(const Split& split) {
  worker::splitting::Layout layout;
  std::int64_t next = 0;
  for (const std::int64_t slices : split) {
    layout.push_back({next, next + slices});
    next += slices;
  }
  return layout;
}

std::vector<std::size_t> parts_in_either(const Split& first, const Split& second) {
  std::vector<std::size_t> parts;
  for (std::size_t part = 0; part < first.size(); ++part) {
    if (first[part] > 0 || second[part] > 0) {
      parts.push_back(part);
    }
  }
  return parts;
}

/// All that the parts of one job must have in common.
std::string common_ground(const worker::Outline& outline) {
  return wire::encode(outline.extent) + wire::encode(outline.buffers) + wire::encode(outline.plan);
}

}  // namespace

SplitJob::SplitJob(Cluster& cluster, const DevicePlan& plan, const ProblemBundle& bundle,
                   const std::vector<JobPart>& parts, const worker::MeasuringSettings& settings)
    : m_crew(std::make_unique<Crew>(cluster, plan, bundle, parts, settings)) {
  for (auto& [part, joined] : m_crew->await(parts.size())) {
    const worker::Outline& outline =
        m_outlines.emplace_back(std::move(get<answer::Outlines>(joined).outlines.at(0)));
    m_most_slices.push_back(
        most_slices(outline, plan.devices[parts[part].device].placed.info.limits));
    if (outline.uniform_values != m_outlines[0].uniform_values) {
      throw InputError(
          fmt::format("the configurations of {} and {} differ in a parameter that must be uniform",
                      m_crew->name(0), m_crew->name(part)));
    }
    if (common_ground(outline) != common_ground(m_outlines[0])) {
      throw InputError(fmt::format(
          "{} and {} differ in their buffers, steps or phases; a parameter that changes the plan "
          "must be declared uniform",
          m_crew->name(0), m_crew->name(part)));
    }
  }
}

SplitJob::~SplitJob() = default;

RunReport SplitJob::run(const Split& split, const RunOptions& options) {
  require_valid(split, options.steps && !options.steer);
  m_finished.reset();
  m_collected = false;
  const std::int64_t planned = m_outlines[0].plan.steps;
  RunReport report{.steps = std::min(options.steps.value_or(planned), planned),
                   .split = split,
                   .parts = std::vector<worker::PartTimes>(split.size())};
  order::Leg leg{.host_transfers = options.host_transfers, .overlap = options.overlap};
  std::vector<std::size_t> parts = m_crew->everyone();
  for (std::int64_t length = options.steer ? options.first_checkpoint : report.steps;;) {
    const std::int64_t first = leg.steps.end;
    leg.steps = {first, first + std::min(std::max<std::int64_t>(length, 1), report.steps - first)};
    leg.is_last = leg.steps.end == report.steps;
    leg.previous = std::exchange(leg.layout, layout_of(report.split));

    Checkpoint checkpoint{first, leg.steps.end, report.split,
                          std::vector<worker::PartTimes>(split.size()),
                          std::vector<std::vector<double>>(split.size())};
    for (const auto& [part, answered] : m_crew->ask(parts, leg, !leg.is_last)) {
      const auto& progress = get<answer::Progress>(answered);
      checkpoint.parts[part] = progress.times;
      checkpoint.steps_ms[part] = progress.steps_ms;
      report.parts[part] += progress.times;
      report.wall = std::max(report.wall, progress.clock);
    }
    if (leg.is_last) {
      break;
    }
    Course course = options.steer(checkpoint);
    require_valid(course.split, false);
    parts = parts_in_either(report.split, course.split);
    report.moves += course.split == report.split ? 0U : 1U;
    report.split = std::move(course.split);
    length = course.steps;
  }
  if (!options.steps) {
    m_finished = report.split;
    const std::vector<std::size_t> at_work = balance::members_of(split);
    m_lone_configuration = at_work.size() == 1 && report.moves == 0
                               ? std::optional(m_crew->configuration(at_work[0]))
                               : std::nullopt;
  }
  return report;
}

bool SplitJob::overlap_pays(const Split& split) {
  const worker::Outline& outline = m_outlines[0];
  if (balance::members_of(split).size() < 2 ||
      std::ranges::none_of(outline.plan.phases,
                           [&](const Phase& phase) { return can_overlap(outline, phase); })) {
    return false;
  }
  constexpr std::int64_t trial_steps = 8;
  constexpr std::size_t most_trials = 3;
  constexpr Seconds enough_time{0.5};
  // Overlap adds launches for certain, so a gain that noise could explain does not count.
  constexpr double least_gain = 0.02;
  std::vector<double> gains;
  for (const Stopwatch watch;
       gains.empty() || (gains.size() < most_trials && watch.elapsed() < enough_time);) {
    const RunReport plain = run(split, {.steps = trial_steps});
    // It can hide no more than what even the slowest part waits.
    const bool all_wait = std::ranges::all_of(balance::members_of(split), [&](std::size_t part) {
      return plain.parts[part].waiting > least_gain * plain.wall;
    });
    gains.push_back(
        all_wait ? 1 - run(split, {.steps = trial_steps, .overlap = true}).wall / plain.wall : 0);
  }
  return median(gains) > least_gain;
}

Verdict SplitJob::verify(const std::vector<Values>& baselines) {
  collect_outputs();
  Verdict verdict{.fault = m_trespass};
  const worker::Outline& outline = m_outlines[0];
  if (outline.outputs.empty()) {
    verdict.notes.emplace_back("the problem has no output to check");
  }
  if (outline.unreferenced < outline.outputs.size()) {
    verdict.against = "the reference";
  }
  if (outline.unreferenced > 0 && !verdict.fault) {
    if (const std::optional<std::string> obstacle = adopt_baseline(baselines)) {
      verdict.notes.push_back("outputs without a reference are not checked, since " + *obstacle);
    } else {
      verdict.against +=
          fmt::format("{}the output of {} on one device", verdict.against.empty() ? "" : " and ",
                      m_baseline == baselines.at(0) ? "the default configuration"
                                                    : "a stand-in for the default configuration");
    }
  }
  if (!verdict.fault) {
    const answer::Finding finding =
        get<answer::Finding>(m_crew->ask({judging_part}, order::Judge{}).at(judging_part));
    verdict.fault = finding.fault;
    verdict.notes.insert(verdict.notes.end(), finding.notes.begin(), finding.notes.end());
  }
  return verdict;
}

std::vector<std::string> SplitJob::outputs() {
  collect_outputs();
  return get<answer::Contents>(
             std::move(m_crew->ask({judging_part}, order::Fetch{}).at(judging_part)))
      .buffers;
}

balance::Link SplitJob::measure_link(std::size_t first, std::size_t second) {
  if (first == second) {
    throw std::invalid_argument("a link joins two parts");
  }
  const auto one_way = [&](std::size_t bytes) {
    return get<answer::Echoed>(
               m_crew->ask({first, second}, order::Echo{first, second, bytes}).at(first))
        .one_way;
  };
  // About as large as halos come.
  constexpr std::size_t large = std::size_t{256} << 10U;
  const Seconds latency = one_way(1);
  const Seconds with_large = one_way(large);
  // Under a long latency, noise can be all that tells the two apart.
  const Seconds streaming = std::max(with_large - latency, with_large / 100);
  return {Milliseconds(latency).count(), 1e-9 * large / streaming.count()};
}

void SplitJob::require_valid(const Split& split, bool may_fall_short) const {
  const std::int64_t extent = m_outlines.at(0).extent;
  const std::int64_t total = std::accumulate(split.begin(), split.end(), std::int64_t{0});
  if (split.size() != m_outlines.size() || std::ranges::min(split) < 0 || total > extent ||
      total < (may_fall_short ? 1 : extent)) {
    throw InputError(fmt::format("{} is no split of {} slices among {} parts",
                                 fmt::join(split, ","), extent, m_outlines.size()));
  }
  for (std::size_t part = 0; part < split.size(); ++part) {
    if (split[part] > m_most_slices[part]) {
      throw InputError(fmt::format("{} has room for {} slices, and not for {}", m_crew->name(part),
                                   m_most_slices[part], split[part]));
    }
  }
}

std::optional<std::string> SplitJob::collect(const Split& split, const Values& configuration,
                                             bool as_baseline) {
  const order::Collect collect{layout_of(split), configuration, as_baseline};
  for (const auto& [part, answered] : m_crew->ask(m_crew->everyone(), collect)) {
    if (const std::optional<std::string>& fault = get<answer::Finding>(answered).fault) {
      return fmt::format("{} {}", m_crew->name(part), *fault);
    }
  }
  return std::nullopt;
}

void SplitJob::collect_outputs() {
  if (!m_finished) {
    throw std::logic_error("only a whole run has outputs");
  }
  if (!m_collected) {
    const std::size_t first = balance::members_of(*m_finished).at(0);
    m_trespass = collect(*m_finished, m_crew->configuration(first), false);
    m_collected = true;
  }
}

std::optional<std::string> SplitJob::adopt_baseline(const std::vector<Values>& baselines) {
  if (baselines.empty()) {
    return "no configuration is known to be right";
  }
  if (!m_baseline && m_lone_configuration != baselines[0]) {
    // The part with the most slices is likely to be the fastest.
    const Split& finished = m_finished.value();
    const std::int64_t extent = m_outlines[0].extent;
    std::optional<std::size_t> chosen;
    for (const std::size_t part : m_crew->everyone()) {
      if (m_most_slices[part] == extent && (!chosen || finished[part] > finished[*chosen])) {
        chosen = part;
      }
    }
    if (!chosen) {
      return "no device has room for the whole job";
    }
    m_baseline = get<answer::Chosen>(m_crew->ask({*chosen}, order::RunAlone{baselines}).at(*chosen))
                     .configuration;
    if (!m_baseline) {
      return "the default configuration cannot be built or launched on " + m_crew->name(*chosen);
    }
    Split alone(finished.size());
    alone[*chosen] = extent;
    if (const std::optional<std::string> trespass = collect(alone, *m_baseline, true)) {
      throw SystemError(*trespass + ", when it ran the whole job for comparison");
    }
  }
  if (m_lone_configuration == m_baseline.value_or(baselines[0])) {
    return "the job ran on one device with the very configuration that defines them";
  }
  return std::nullopt;
}

}  // namespace portune::orchestrator
