// split_quality shares|nodes [NAME=VALUE]... PROBLEM[@SIZE]...: how close planned splits and node
// counts come to the best that can be measured. docs/splitting.md gives the method.
//
//   parts=2,4,8  devices=cpu  tuned=RUN.h5  set=x=1  as for `portune run`
//   data=host    the time includes loading inputs and fetching outputs
//   sample=25    without that, a long job is timed on its first steps, for about so many ms
//   laps=11      in the final race
//   delay=200    microseconds added to each message between ranks
//   log=RUNS.txt gets a line for each timed run: its split, its time and its parts' computing
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "analysis/balance/crowding.hpp"
#include "benchmarks/program.hpp"
#include "benchmarks/split/oracle.hpp"
#include "core/sizes.hpp"
#include "core/statistics.hpp"
#include "orchestrator/cluster/serve.hpp"
#include "orchestrator/split/execution.hpp"
#include "orchestrator/split/playoff.hpp"
#include "orchestrator/split/speeds.hpp"
#include "tests/support/delayed_transport.hpp"

namespace portune::benchmarks {
namespace {

using namespace orchestrator;

struct Settings {
  bool of_nodes = false;
  SplitOptions options{.pilot = true, .resident = true, .needs_all_devices = true};
  std::vector<std::string> problems;
  double sample_ms = 25;
  std::size_t laps = 11;
  Seconds delay{};
  std::string log = "/dev/null";
};

Settings settings_from(std::span<const std::string> arguments) {
  if (arguments.empty() || (arguments[0] != "shares" && arguments[0] != "nodes")) {
    throw InputError("usage: split_quality shares|nodes [NAME=VALUE]... PROBLEM[@SIZE]...");
  }
  Settings settings{.of_nodes = arguments[0] == "nodes"};
  for (const std::string& argument : arguments.subspan(1)) {
    const std::string name = argument.substr(0, argument.find('='));
    const std::string value = argument.substr(std::min(name.size() + 1, argument.size()));
    if (name == "parts") {
      for (const std::string_view cores : split(value, ',')) {
        settings.options.devices.cpu_parts.push_back(parse_number<std::uint32_t>(cores).value());
      }
    } else if (name == "devices") {
      settings.options.devices.selectors.push_back(value);
    } else if (name == "tuned") {
      settings.options.tuned.push_back(value);
    } else if (name == "set") {
      settings.options.pins.push_back(value);
    } else if (name == "data") {
      settings.options.resident = value != "host";
    } else if (name == "sample") {
      settings.sample_ms = std::stod(value);
    } else if (name == "laps") {
      settings.laps = std::stoul(value);
    } else if (name == "log") {
      settings.log = value;
    } else if (name == "delay") {
      settings.delay = Seconds(std::stod(value) / 1e6);
    } else {
      settings.problems.push_back(argument);
    }
  }
  return settings;
}

void ignore_note(const std::string& /*text*/) {}

/// One workload, open on all devices.
class Case {
 public:
  Case(const Settings& settings, const SplitOptions& options, Cluster& cluster,
       std::span<const std::optional<worker::Inventory>> inventories)
      : m_settings(settings),
        m_sources(read_sources(options, ignore_note)),
        m_plan(plan_split(options, m_sources, Purpose::running, cluster, inventories, ignore_note)),
        m_job(m_plan.outlook.job),
        m_log(settings.log, std::ios::app) {
    const auto steps = static_cast<double>(m_job.steps);
    const double sampled = settings.sample_ms / m_plan.best.split.estimate.time_ms * steps;
    m_how = {.host_transfers = !options.resident};
    if (options.resident && sampled < steps) {
      m_how.steps = std::min(m_job.steps, std::max<std::int64_t>(std::llround(sampled), 4));
    }
    fmt::print("{} at {}: {} slices, timed on {} of {} steps\n", m_plan.problem.name,
               assignments_of(m_plan.problem.sizes), m_job.extent,
               m_how.steps.value_or(m_job.steps), m_job.steps);
    for (const Absentee& absentee : m_plan.squad.absentees) {
      fmt::print("  without {}: {}\n", title_of(absentee.device), absentee.reason);
    }
  }

  /// Each route's time over the oracle's.
  std::map<std::string, double> compare_shares() {
    m_how.overlap = m_plan.open->overlap_pays(m_plan.best.split.shares);
    std::vector<Entrant> entrants = predicted_entrants();
    const Split equal = shares_by_weight(std::vector(members().size(), 1.0), m_job.extent);
    std::map<std::string, double> ratios;
    if (m_job.steps > 1) {
      const Entrant first = entrants.front();
      const RunReport fixed = whole_job(first.outlook, first.split, false);
      const RunReport steered = whole_job(first.outlook, first.split, true);
      ratios["steered/fixed"] = steered.wall / fixed.wall;
      entrants.push_back({"rebalanced", steered.split});
      entrants.push_back({"from equal", whole_job(first.outlook, equal, true).split});
    }
    const Split single = m_plan.single.value().shares;
    std::vector<Split> seeds = {equal, single};
    for (const Entrant& entrant : entrants) {
      seeds.push_back(entrant.split);
    }
    const Sweep sweep = sweep_splits([&](const Split& split) { return run(split); }, seeds);
    entrants.insert(entrants.begin(), {{"oracle", sweep.best}, {"oracle again", sweep.best}});
    ratios.merge(final_race(entrants, m_settings.laps));
    ratios.merge(final_race({entrants.front(), {"equal", equal}, {"single", single}}, 3));
    fmt::print("  swept {} splits; overlap {}; the oracle's parts:\n", sweep.splits_tried,
               m_how.overlap ? "on" : "off");
    print_parts(sweep.best);
    return ratios;
  }

  /// The chosen count's time over the best count's.
  std::map<std::string, double> compare_nodes() {
    const balance::Link& link = m_plan.outlook.machine.network.between_nodes;
    const std::vector<double>& predicted = m_plan.best.split.time_by_nodes_ms;
    std::vector<Split> splits;
    std::vector<bool> overlaps;
    for (std::size_t nodes = 1; nodes <= predicted.size(); ++nodes) {
      splits.push_back(propose(m_plan.outlook, members(), nodes).split.shares);
      overlaps.push_back(m_plan.open->overlap_pays(splits.back()));
    }
    const auto time_ms = [&](std::size_t i) {
      m_how.overlap = overlaps[i];
      return run(splits[i]).wall.count();
    };
    const auto times = race(splits.size(), m_settings.laps, time_ms);
    for (std::size_t i = 0; i < splits.size(); ++i) {
      fmt::print("  {} nodes  {:8.2f} ms{}\n", i + 1, median(times[i]),
                 overlaps[i] ? ", overlapped" : "");
    }
    const auto best = static_cast<std::size_t>(
        std::ranges::min_element(times, {}, [](auto& all) { return median(all); }) - times.begin());
    std::map<std::size_t, double> by_count = {{best, 1}};
    std::map<std::string, double> ratios;
    const auto judge = [&](const std::string& name, const balance::Solution& split) {
      const std::size_t chosen = split.nodes - 1;
      if (!by_count.contains(chosen)) {
        const auto again = race(2, m_settings.laps,
                                [&](std::size_t i) { return time_ms(i == 0 ? chosen : best); });
        by_count[chosen] = ratio_of(again[0], again[1]);
      }
      ratios[name] = by_count[chosen];
      std::vector<double> expected = split.time_by_nodes_ms;
      std::ranges::transform(expected, expected.begin(), [&](double ms) { return sampled_ms(ms); });
      fmt::print("  {:<15}chose {}, best {}: {:+.1f}%; predicted {:.2f}\n", name, chosen + 1,
                 best + 1, 100 * (by_count[chosen] - 1), fmt::join(expected, ", "));
    };
    const std::vector<Entrant> entrants = predicted_entrants();
    for (const Entrant& entrant : entrants) {
      judge(entrant.name, propose(entrant.outlook, members()).split);
    }
    const Outlook& first = entrants.front().outlook;
    judge("played off",
          play_off(*m_plan.open, first, members(), propose(first, members()), ignore_note).split);
    fmt::print("  link {:.1f} us, {:.2f} GB/s\n", 1000 * link.latency_ms, link.bandwidth_gb_s);
    m_how.overlap = overlaps.back();
    print_parts(splits.back());
    return ratios;
  }

 private:
  struct Entrant {
    std::string name;
    Split split;
    Outlook outlook;
    double predicted_ms = unmeasured;
  };

  [[nodiscard]] std::span<const SquadMember> members() const { return m_plan.squad.members; }

  RunReport run(const Split& split) {
    RunReport report = m_plan.open->run(split, m_how);
    m_log << fmt::format("{} {} {:.3f}", m_plan.problem.name, fmt::join(split, ","),
                         report.wall.count());
    for (const worker::PartTimes& part : report.parts) {
      m_log << fmt::format(" {:.3f}", part.computing.count());
    }
    m_log << '\n';
    return report;
  }

  [[nodiscard]] double sampled_ms(double job_ms) const {
    return job_ms * static_cast<double>(m_how.steps.value_or(m_job.steps)) /
           static_cast<double>(m_job.steps);
  }

  [[nodiscard]] Entrant entrant_of(const std::string& name, const Outlook& outlook) const {
    const balance::Solution split = propose(outlook, members()).split;
    return {name, split.shares, outlook, sampled_ms(split.estimate.time_ms)};
  }

  /// Of the pilot's findings, it has only the network.
  [[nodiscard]] Outlook outlook_of(std::span<const std::optional<balance::Costs>> costs) const {
    Outlook outlook{m_job, machine_of(members(), m_job)};
    outlook.machine.network = m_plan.outlook.machine.network;
    for (std::size_t i = 0; i < costs.size(); ++i) {
      outlook.machine.participants[i].costs = costs[i].value();
    }
    infer_crowding(outlook.machine);
    return outlook;
  }

  [[nodiscard]] std::vector<Entrant> predicted_entrants() const {
    std::vector<Entrant> entrants;
    if (std::ranges::all_of(members(), [](const auto& any) { return any.tuned.has_value(); })) {
      std::vector<std::optional<balance::Costs>> tuned;
      for (const SquadMember& member : members()) {
        tuned.push_back(tuned_costs(member, *m_sources.tuned, m_plan.problem));
      }
      const Outlook modelled = outlook_of(left_out_costs(tuned.front()));
      for (auto [name, outlook] : {std::pair("model", modelled), {"tuned", outlook_of(tuned)}}) {
        time_copies(*m_plan.open, members(), outlook);
        entrants.push_back(entrant_of(name, outlook));
      }
      if (!m_settings.options.resident) {
        entrants.push_back(entrant_of("probed copies", modelled));
      }
    }
    entrants.push_back(entrant_of("pilot", m_plan.outlook));
    for (const Entrant& entrant : entrants) {
      fmt::print("  by the {}, launches + fixed + slices x crowding:", entrant.name);
      for (const balance::Participant& part : entrant.outlook.machine.participants) {
        fmt::print(" {:.2f} + {:.2f} + {:.2f} x {:.2f} (sync {:.3f});",
                   sampled_ms(part.costs.launch_ms), sampled_ms(part.costs.fixed_ms),
                   sampled_ms(part.costs.slice_ms * static_cast<double>(m_job.extent)),
                   part.tenancy.value_or(balance::Tenancy()).crowding, part.costs.sync_ms);
      }
      fmt::print("\n");
    }
    return entrants;
  }

  /// By a model that never saw the workload's application, from its results on the first device.
  [[nodiscard]] std::vector<std::optional<balance::Costs>> left_out_costs(
      const std::optional<balance::Costs>& measured) const {
    Evidence evidence{
        {m_sources.tuned->observations(), {{m_plan.problem.sizes, m_plan.problem.work}}}, measured};
    std::vector<analysis::Observation>& known = evidence.query.measured;
    const std::string application = known.at(0).application;
    std::erase_if(known, [&](const auto& any) { return any.device != members().front().known_as; });
    const Run& results = m_sources.tuned->run();
    std::vector<analysis::Observation> training = analysis::observations_in(results);
    std::erase_if(training, [&](const auto& any) { return any.application == application; });
    const analysis::PortabilityModel model(training, analysis::profiles_in(results));
    return modelled_costs(members(), model, evidence, ignore_note);
  }

  /// As `portune run` would carry it out, had it planned with that outlook.
  RunReport whole_job(const Outlook& outlook, const Split& first, bool rebalance) {
    const Outlook piloted = std::exchange(m_plan.outlook, outlook);
    const Execution execution = execute(
        m_plan, {.split = first, .resident = m_settings.options.resident, .rebalance = rebalance});
    m_plan.outlook = piloted;
    const RunReport& report = execution.report;
    fmt::print("  the whole job took {:.1f} ms from {}, and {:.1f} of them to move",
               report.wall.count(), fmt::join(first, ","),
               std::ranges::max(report.parts, {}, &worker::PartTimes::moving).moving.count());
    for (const Shift& shift : execution.shifts) {
      fmt::print("; at {} to {}", shift.step, fmt::join(shift.after, ","));
    }
    for (const Tryout& tryout : execution.tryouts) {
      fmt::print("; tried {} until {}: {:.3f}", fmt::join(tryout.split, ","), tryout.step,
                 tryout.ratio);
    }
    fmt::print("\n");
    return report;
  }

  /// The first is the oracle.
  std::map<std::string, double> final_race(const std::vector<Entrant>& entrants, std::size_t laps) {
    const auto times = race(entrants.size(), laps,
                            [&](std::size_t i) { return run(entrants[i].split).wall.count(); });
    std::map<std::string, double> ratios;
    for (std::size_t i = 1; i < entrants.size(); ++i) {
      const Entrant& entrant = entrants[i];
      const Interval interval = median_interval(times[i]);
      ratios[entrant.name] = ratio_of(times[i], times[0]);
      fmt::print("  {:<13}{:+7.1f}% {:8.2f} ms ({:.2f}-{:.2f}){}  {}\n", entrant.name,
                 100 * (ratios[entrant.name] - 1), median(times[i]), interval.low, interval.high,
                 std::isnan(entrant.predicted_ms)
                     ? ""
                     : fmt::format(", predicted {:.2f}", entrant.predicted_ms),
                 fmt::join(entrant.split, ","));
    }
    return ratios;
  }

  /// With what each share takes while the other parts are idle.
  void print_parts(const Split& split) {
    const RunReport together = run(split);
    for (const std::size_t i : balance::members_of(split)) {
      Split lone(split.size());
      lone[i] = split[i];
      const auto alone = race(1, 3, [&](std::size_t) {
        return m_plan.open->run(lone, {.steps = together.steps}).parts[i].computing.count();
      });
      const worker::PartTimes& part = together.parts[i];
      fmt::print(
          "    computing {:.2f} (kernels {:.2f}; alone {:.2f}), transfers {:.2f}, exchanges "
          "{:.2f}, "
          "waiting {:.2f}\n",
          part.computing.count(), part.kernels.count(), median(alone[0]), part.transferring.count(),
          part.exchanging.count(), part.waiting.count());
    }
  }

  const Settings& m_settings;
  SplitSources m_sources;
  SplitPlan m_plan;
  balance::Job m_job;
  std::ofstream m_log;
  RunOptions m_how;
};

void print_summary(const std::map<std::string, std::vector<double>>& ratios) {
  fmt::print("over the oracle: geometric mean, root mean square, worst\n");
  for (const auto& [name, all] : ratios) {
    double logs = 0;
    double squares = 0;
    for (const double ratio : all) {
      logs += std::log(ratio) / static_cast<double>(all.size());
      squares += std::pow(ratio - 1, 2) / static_cast<double>(all.size());
    }
    fmt::print("  {:<14}{:+7.1f}% {:6.1f}% {:+7.1f}%  of {}\n", name, 100 * std::expm1(logs),
               100 * std::sqrt(squares), 100 * (std::ranges::max(all) - 1), all.size());
  }
}

void lead(const Settings& settings, Cluster& cluster) {
  const auto inventories = cluster.take_inventories();
  std::map<std::string, std::vector<double>> ratios;
  int failures = 0;
  for (const std::string& problem : settings.problems) {
    SplitOptions options = settings.options;
    const std::vector<std::string_view> pieces = split(problem, '@');
    options.problem.name = pieces.front();
    options.problem.sizes.assign(pieces.begin() + 1, pieces.end());
    Stopwatch stopwatch;
    try {
      Case one(settings, options, cluster, inventories);
      const Seconds planning = stopwatch.lap();
      for (const auto& [name, ratio] :
           settings.of_nodes ? one.compare_nodes() : one.compare_shares()) {
        ratios[name].push_back(ratio);
      }
      fmt::print("  planned in {}, measured in {}\n", to_text(planning), to_text(stopwatch.lap()));
    } catch (const std::exception& error) {
      fmt::print("{} FAILED: {}\n", problem, error.what());
      ++failures;
    }
  }
  print_summary(ratios);
  if (failures > 0) {
    throw SystemError(
        fmt::format("{} of the problems failed, and are not in the summary", failures));
  }
}

void run_benchmark(const std::vector<std::string>& arguments) {
  const Settings settings = settings_from(arguments);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const std::unique_ptr<Transport> direct = connect();
  testing::DelayedTransport delayed(*direct, settings.delay,
                                    std::numeric_limits<double>::infinity());
  Transport& transport = settings.delay.count() > 0 ? delayed : *direct;
  if (const auto worker = worker::make_device_worker(); transport.rank() == root_rank) {
    Cluster cluster(transport, *worker, default_lease);
    lead(settings, cluster);
  } else {
    serve(transport, *worker, default_lease);
  }
  transport.close(0);
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::run_benchmark);
}
