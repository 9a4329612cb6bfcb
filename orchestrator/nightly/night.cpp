#include "orchestrator/nightly/night.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "orchestrator/cluster/examine_devices.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/nightly/contest.hpp"
#include "orchestrator/nightly/lineup.hpp"
#include "orchestrator/nightly/timetable.hpp"
#include "orchestrator/tuning/device_records.hpp"
#include "store/data.hpp"
#include "worker/problems/problem_request.hpp"
#include "worker/problems/sized_problems.hpp"
#include "worker/simulation/oclgrind.hpp"

namespace portune::orchestrator {
namespace {

std::vector<Baseline> read_baselines(const Suite& suite, const NightOptions& options) {
  std::vector<std::string> paths = options.baselines;
  if (suite.pinned_baseline) {
    paths.push_back(*suite.pinned_baseline);
  }
  std::vector<Baseline> baselines;
  for (const std::string& path : paths) {
    const auto is_at = [&](const std::filesystem::path& other) {
      std::error_code absent;
      return std::filesystem::equivalent(path, other, absent);
    };
    if (is_at(options.output)) {
      throw InputError(
          fmt::format("the baseline {} is also the output; each night needs its own file", path));
    }
    if (std::ranges::none_of(baselines, is_at, &Baseline::path)) {
      baselines.push_back({path, store::read_data(path)});
    }
  }
  return baselines;
}

/// A rank that falls silent meanwhile loses its inventory, so that no workload counts on it.
void probe_devices(Cluster& cluster, DevicePlan& plan, Inventories& inventories,
                   Observer& observer) {
  const auto drivers = [&] {
    std::set<Rank> ranks;
    for (const PlannedDevice& device : plan.devices) {
      ranks.insert(device.seen_by.begin(), device.seen_by.end());
    }
    return ranks;
  };
  const std::set<Rank> before = drivers();
  observer.note("probing the devices, which takes some seconds unless the results are cached");
  observer.note_all(examine_devices(cluster, plan, worker::Scrutiny::probe));
  const std::set<Rank> after = drivers();
  for (const Rank rank : before) {
    if (!after.contains(rank)) {
      inventories[static_cast<std::size_t>(rank)].reset();
    }
  }
}

/// With the flags over their settings.
std::vector<SuiteEntry> entries_for(const Suite& suite, const SuiteSettings& flags) {
  std::vector<SuiteEntry> entries = suite.entries;
  for (SuiteEntry& entry : entries) {
    entry.settings = flags.over(entry.settings);
    if (!flags.sizes.empty()) {
      entry.settings.also_at.clear();
    }
  }
  return entries;
}

class Night {
 public:
  Night(const NightOptions& options, std::vector<Baseline> baselines,
        const Inventories& inventories, Campaign& campaign)
      : m_options(options),
        m_baselines(std::move(baselines)),
        m_inventories(inventories),
        m_campaign(campaign) {}

  /// A workload's first heat follows its search, to learn how long its heats take.
  void search(std::span<const SuiteEntry> problems) {
    const std::vector<SuiteEntry> entries = in_all_variants(problems);
    std::size_t left = 0;
    for (const SuiteEntry& entry : entries) {
      left += 1 + entry.settings.also_at.size();
    }
    for (const SuiteEntry& entry : entries) {
      if (Contest* contest = open(entry)) {
        // These come first, since a problem's latest size is the one that counts.
        for (std::size_t aside = 0; const std::string& size : entry.settings.also_at) {
          search_aside(entry, size, left - aside++);
        }
        contest->search(deadlines_for(left - entry.settings.also_at.size()));
        if (goes_on()) {
          contest->hold_heat(m_options.time_limit);
        }
      }
      left -= 1 + entry.settings.also_at.size();
    }
  }

  /// Time that the later workloads did not use goes back to those that were cut short.
  void search_further() {
    auto left =
        static_cast<std::size_t>(std::ranges::count_if(m_contests, &Contest::was_cut_short));
    for (Contest& contest : m_contests) {
      if (contest.was_cut_short() && goes_on() && allows_second_turn(time_left(left))) {
        contest.search(deadlines_for(left--));
      }
    }
  }

  /// In passes over the suite, so that a workload's heats meet the machine in different moods.
  void hold_heats() {
    for (std::size_t pass = 0; pass < passes(); ++pass) {
      for (Contest& contest : m_contests) {
        if (goes_on()) {
          contest.hold_heat(m_options.time_limit);
        }
      }
    }
  }

  /// One workload after the other, since time may be left to confirm only one regression.
  void hold_rechecks() {
    std::vector<analysis::Comparison> comparisons;
    for (const Review& review : reviews()) {
      comparisons.insert(comparisons.end(), review.comparisons.begin(), review.comparisons.end());
    }
    for (const std::string& problem : recheck_order(comparisons)) {
      // A resumed run may hold a problem that the suite no longer has.
      const auto contest = std::ranges::find(m_contests, problem, &Contest::name);
      for (std::size_t pass = 0; contest != m_contests.end() && pass < passes() && goes_on();
           ++pass) {
        contest->hold_recheck(comparisons, m_options.time_limit);
      }
    }
  }

  /// With the time that is left, once the workers are dismissed.
  void count_operations() {
    if (const std::string obstacle = worker::obstacle_to_simulation(); !obstacle.empty()) {
      m_campaign.observer.note("device-independent counters are absent: " + obstacle);
      return;
    }
    for (Contest& contest : m_contests) {
      if (goes_on()) {
        contest.count(m_options.time_limit);
      }
    }
  }

  [[nodiscard]] bool goes_on() const {
    return stop_signal() == 0 &&
           m_campaign.since_start.elapsed() < m_options.time_limit.value_or(Seconds::max());
  }

  [[nodiscard]] std::vector<Review> reviews() const {
    const Run& tonight = m_campaign.writer.run();
    if (m_baselines.empty()) {
      return {{.comparisons = analysis::compare(tonight, {})}};
    }
    std::vector<Review> all;
    all.reserve(m_baselines.size());
    for (const Baseline& baseline : m_baselines) {
      all.push_back({baseline.path, analysis::compare(tonight, baseline.run)});
    }
    return all;
  }

  [[nodiscard]] std::vector<Trouble> troubles() const {
    std::vector<Trouble> all = m_troubles;
    for (const Contest& contest : m_contests) {
      for (std::string& reason : contest.troubles()) {
        all.push_back({contest.name(), std::move(reason)});
      }
    }
    return all;
  }

 private:
  /// An entry for each variant of each problem.
  std::vector<SuiteEntry> in_all_variants(std::span<const SuiteEntry> problems) {
    std::vector<SuiteEntry> entries;
    for (const SuiteEntry& entry : problems) {
      const std::string label = entry.name.value_or(entry.problem);
      try {
        const worker::ProblemRequest request{.name = entry.problem};
        const ListedSize size{entry.settings.sizes};
        const worker::PossibleVariants possible =
            worker::possible_variants(request, {&size, 1}, worker::defining_parameters(request));
        for (const std::string& note : possible.notes) {
          m_campaign.observer.note(fmt::format("{}: {}", label, note));
        }
        for (const ListedSize& variant : possible.sizes) {
          entries.emplace_back(entry).settings.sizes = variant.requests;
        }
      } catch (const std::exception& error) {
        leave_out(label, error);
      }
    }
    return entries;
  }

  /// Null, with its trouble noted, if the workload cannot take part.
  Contest* open(const SuiteEntry& entry) {
    const std::string label = entry.name.value_or(entry.problem);
    if (!goes_on()) {
      m_troubles.push_back({label, "the night ended before its turn"});
      return nullptr;
    }
    try {
      TuningPlan plan = plan_entry(entry, m_options, m_job);
      if (std::ranges::count(m_contests, plan.problem.name, &Contest::name) > 0) {
        throw InputError(
            fmt::format("another problem is named '{}'; give one a \"name\" in a "
                        "manifest",
                        plan.problem.name));
      }
      DevicePlan devices = devices_for(plan);
      m_campaign.observer.note_all(plan.notes);
      m_campaign.fleet.deploy(devices);
      reconcile(plan, m_campaign);
      return &m_contests.emplace_back(std::move(plan), std::move(devices), m_baselines,
                                      m_options.heats, m_campaign);
    } catch (const std::exception& error) {
      leave_out(label, error);
      return nullptr;
    }
  }

  /// At one of the entry's further sizes, which has no heats and no verdict.
  void search_aside(SuiteEntry entry, const std::string& size, std::size_t searches) {
    if (!goes_on()) {
      return;
    }
    const std::string label = fmt::format("{} at {}", entry.name.value_or(entry.problem), size);
    entry.settings.sizes.push_back(size);
    std::optional<Contest> contest;
    try {
      TuningPlan plan = plan_entry(entry, m_options, m_job);
      DevicePlan devices = devices_for(plan);
      contest.emplace(std::move(plan), std::move(devices), std::span<const Baseline>(), 0,
                      m_campaign);
    } catch (const std::exception& error) {
      leave_out(label, error);
      return;
    }
    m_campaign.observer.note("for training, " + label);
    contest->search(deadlines_for(searches));
    for (std::string& reason : contest->troubles()) {
      m_troubles.push_back({label, std::move(reason)});
    }
  }

  void leave_out(const std::string& label, const std::exception& error) {
    m_campaign.observer.note(fmt::format("{} is left out: {}", label, error.what()));
    m_troubles.push_back({label, error.what()});
  }

  [[nodiscard]] DevicePlan devices_for(const TuningPlan& plan) {
    DeviceChoice choice = m_options.devices;
    choice.languages = plan.briefing.languages;
    choice.program = plan.briefing.program;
    DevicePlan devices = plan_devices(m_inventories, choice);
    for (const std::string& note : devices.notes) {
      if (m_campaign.noted.emplace("", note).second) {
        m_campaign.observer.note(fmt::format("{}: {}", plan.problem.name, note));
      }
    }
    return devices;
  }

  [[nodiscard]] std::size_t passes() const { return m_options.heats.value_or(default_heats); }

  [[nodiscard]] std::optional<Deadlines> deadlines_for(std::size_t searches) const {
    return m_options.time_limit ? std::optional(next_search(time_left(searches))) : std::nullopt;
  }

  /// Time is kept for all heats so far, and for rechecking the slowest workload.
  [[nodiscard]] TimeLeft time_left(std::size_t searches) const {
    Seconds all{};
    Seconds slowest{};
    for (const Contest& contest : m_contests) {
      const Seconds own = static_cast<double>(contest.heats()) * contest.heat_time();
      all += own;
      slowest = std::max(slowest, own);
    }
    return {.now = m_campaign.since_start.elapsed(),
            .end = m_options.time_limit.value_or(Seconds::max()),
            .owed = m_baselines.empty() ? all : all + slowest,
            .searches = searches};
  }

  const NightOptions& m_options;
  std::vector<Baseline> m_baselines;
  const Inventories& m_inventories;
  Campaign& m_campaign;
  std::string m_job = unique_name();
  std::deque<Contest> m_contests;
  /// Those that none of the contests knows of.
  std::vector<Trouble> m_troubles;
};

}  // namespace

NightOutcome run_night(const Suite& suite, NightOptions options, Cluster& cluster,
                       Observer& observer, const Stopwatch& since_start) {
  std::vector<Baseline> baselines = read_baselines(suite, options);
  if (suite.is_training && baselines.empty()) {
    options.heats = options.heats.value_or(0);
  }
  Inventories inventories = cluster.take_inventories();
  if (std::ranges::any_of(suite.entries, worker::names_program, &SuiteEntry::problem)) {
    cluster.add_hip_cards(inventories);
  }
  DevicePlan devices;
  if (!std::ranges::all_of(suite.entries, worker::names_program, &SuiteEntry::problem)) {
    devices = plan_devices(inventories, options.devices);
    observer.note_all(devices.notes);
    require_devices(devices);
  }

  auto writer = std::make_unique<store::RunWriter>(options.output);
  observer.note_all(writer->notes());
  const std::size_t stored = writer->run().result_count();
  if (suite.is_training) {
    probe_devices(cluster, devices, inventories, observer);
    record_devices(*writer, devices.devices);
  }
  Fleet fleet(cluster, devices);
  Campaign campaign{cluster, fleet, *writer, observer, since_start, options.command_line};
  for (const std::string& note : devices.notes) {
    campaign.noted.emplace("", note);
  }

  Night night(options, std::move(baselines), inventories, campaign);
  night.search(entries_for(suite, options.settings));
  night.search_further();
  night.hold_heats();
  night.hold_rechecks();

  if (!night.goes_on()) {
    observer.note(fmt::format("{}; the same command goes on from here",
                              stop_signal() != 0 ? "stopped by a signal" : "the time is up"));
  } else if (stored > 0 && writer->run().result_count() == stored) {
    observer.note(fmt::format(
        "nothing was measured, since {} holds this night already; a new night needs a new file",
        options.output.string()));
  }
  NightOutcome outcome{.troubles = night.troubles(), .reviews = night.reviews()};
  const bool is_done = night.goes_on() && outcome.troubles.empty();
  cluster.dismiss();
  if (suite.is_training) {
    night.count_operations();
  }
  conclude(campaign, is_done);
  outcome.writer = std::move(writer);
  return outcome;
}

}  // namespace portune::orchestrator
