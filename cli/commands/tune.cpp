#include "orchestrator/tuning/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/metric_arguments.hpp"
#include "cli/arguments/option_checks.hpp"
#include "cli/arguments/problem_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/modes/tune_sizes.hpp"
#include "cli/output/count_summary.hpp"
#include "cli/output/progress_display.hpp"
#include "cli/output/tune_summary.hpp"
#include "core/error.hpp"
#include "core/padding.hpp"
#include "core/variants.hpp"
#include "orchestrator/tuning/goal_plan.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "worker/survey.hpp"

namespace portune::cli {
namespace {

class Tune final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "tune",
        .summary = "Find the fastest correct configuration on every device; run again, it resumes",
        .example = "mpirun -n 2 portune tune blur.json -o blur.h5 --time-limit 10m"};
  }

  void declare(Arguments& arguments) override {
    declare_problem(arguments, m_problem);
    m_many_sizes.declare(arguments);
    arguments.option("-o,--output", "RUN.h5", m_output,
                     "The results file (default: the problem's name and .h5)");
    arguments.option("--strategy", "NAME", m_options.strategy,
                     fmt::format("One of {}", fmt::join(orchestrator::strategy_names(), ", ")));
    arguments.option("--budget", "N", m_options.budget,
                     "How many configurations each class tries, stored results included (default: "
                     "auto decides when it has done enough)");
    arguments.option("--prior", "DATA", m_options.priors, prior_help);
    arguments.option("--time-limit", "TIME", m_time_limit, "End within this time, such as 10m");
    arguments.option("--timeout", "TIME", m_timeout,
                     "The limit for one launch, or one run of a program (default 30s)");
    arguments.option("--compile-timeout", "TIME", m_compile_timeout,
                     "The limit for one build (default 5m)");
    arguments.option("--seed", "N", m_seed, "For the strategy, and for drawing sizes (default 0)");
    arguments.option("--set", "NAME=VALUE", m_options.pins,
                     "Fix a parameter, or narrow it as in size=8,16. If one configuration is "
                     "left, it is run again, and its source and build log are kept");
    declare_metrics(arguments, m_options.metrics);
    arguments.option("--objective", "NAME", m_options.objective,
                     "What to minimise: time (the default), end_to_end (by the host's clock, with "
                     "all copies), energy, a counter or a metric; max:NAME maximises");
    arguments.option("--limit", "BOUND", m_options.limits,
                     "What a winner must meet, such as 'energy_j<=0.5' or 'time_ms<=2'");
    arguments.flag("--meter-all", m_options.meter_all,
                   "Read the energy of every configuration, not only of those that could win");
    arguments.flag("--counters", m_options.measuring.counters,
                   "Gather hardware and simulated counters, in runs apart from the timed ones");
    arguments.flag("--count-only", m_count_only,
                   "Use no device, and only add simulated counters to the results in RUN.h5");
    arguments.flag(
        "--joint", m_options.joint,
        "Search all combinations of a pipeline's parameters, not one group after another");
    arguments.flag("--prune", m_options.prune,
                   "Leave out configurations that would use a device poorly, judged by its probe");
    arguments.flag("--limit-occupancy", m_options.limit_occupancy,
                   "After the search, try the winner with fewer resident work-groups");
    arguments.flag("--cold-cache", m_options.measuring.cold_cache,
                   "Empty the device's caches before each timed run");
    arguments.option("--referee", "SOCKET", m_referee,
                     "Have the program that listens there accept each configuration's outputs too");
    arguments.option("--compilers", "N", m_compilers,
                     "Compiling processes for each device (default: from the cores). With 0, "
                     "nothing is compiled while anything is timed");
    m_cluster.declare(arguments);
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    const Stopwatch since_start;
    return m_cluster.run([&](orchestrator::Cluster& cluster) {
      complete_options(command_line);
      if (const auto sizes = m_many_sizes.sizes_of(m_problem, m_options)) {
        if (m_count_only || m_options.limit_occupancy) {
          throw InputError(
              "--count-only and --limit-occupancy take one size at a time, and one value of each "
              "defining parameter");
        }
        name_output(sizes->problems.front().description);
        return tune_many_sizes(m_options, *sizes, cluster, since_start, m_json);
      }
      ProblemBundle bundle =
          worker::gather_problem(orchestrator::with_pinned_variant(m_problem, m_options.pins));
      bundle.padded = m_options.limit_occupancy;
      const ProblemDescription description = worker::describe_problem(bundle);
      name_output(description);
      orchestrator::TuningPlan plan = plan_tuning(m_options, std::move(bundle), description);
      if (m_count_only) {
        ProgressDisplay display;
        return summarise(count_stored(plan, m_options.output, cluster, display, since_start),
                         m_options.output, m_json);
      }
      const orchestrator::TuneOutcome outcome = [&] {
        ProgressDisplay display;
        return tune(m_options, plan, cluster, display, since_start);
      }();
      return summarise(outcome, plan, m_options.output, m_json);
    });
  }

 private:
  void name_output(const ProblemDescription& description) {
    const std::string family = family_name(description.name, description.identity);
    m_options.output = m_output.value_or(std::filesystem::path(family).filename().string() + ".h5");
    recall_metrics(m_options, description.hints);
  }

  void complete_options(std::span<const std::string> command_line) {
    constexpr std::uint64_t most_compilers = 1024;
    require_range("--budget", m_options.budget, 1);
    require_range("--compilers", m_compilers, 0, most_compilers);
    worker::MeasuringSettings& measuring = m_options.measuring;
    measuring.launch_timeout =
        duration_of("--timeout", m_timeout).value_or(measuring.launch_timeout);
    measuring.compile_timeout =
        duration_of("--compile-timeout", m_compile_timeout).value_or(measuring.compile_timeout);
    if (m_referee && !std::filesystem::is_socket(*m_referee)) {
      throw InputError("--referee: " + *m_referee + " is no socket; start its program first");
    }
    measuring.referee = m_referee.value_or("");
    m_options.time_limit = duration_of("--time-limit", m_time_limit);
    // So that a padded winner can be pasted into --set.
    m_options.limit_occupancy |= std::ranges::any_of(m_options.pins, [](const std::string& pin) {
      return pin.find(fmt::format("{}=", padding_parameter)) != std::string::npos;
    });
    m_options.problem = m_problem.name;
    m_options.seed = m_seed.value_or(0);
    m_options.devices = m_cluster.device_choice();
    if (m_compilers) {
      m_options.devices.compilers = static_cast<std::uint32_t>(*m_compilers);
    }
    m_options.command_line.assign(command_line.begin(), command_line.end());
  }

  worker::ProblemRequest m_problem;
  orchestrator::TuneOptions m_options;
  ManySizesArguments m_many_sizes;
  ClusterArguments m_cluster;
  std::optional<std::string> m_output;
  std::optional<std::string> m_time_limit;
  std::optional<std::string> m_timeout;
  std::optional<std::string> m_compile_timeout;
  std::optional<std::string> m_referee;
  std::optional<std::uint64_t> m_seed;
  std::optional<std::uint64_t> m_compilers;
  bool m_count_only = false;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace portune::cli
