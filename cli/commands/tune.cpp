#include "orchestrator/tuning/tune.hpp"

#include <fmt/format.h>
#include <sys/un.h>

#include <algorithm>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/many_sizes_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/progress_display.hpp"
#include "cli/output/sizes_display.hpp"
#include "cli/output/tune_summary.hpp"
#include "core/error.hpp"
#include "core/sizes/variants.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/tuning/goal_plan.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "worker/problems/survey.hpp"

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
    declare_problem(
        arguments, m_problem,
        "or many: a list such as 256,512, ranges such as m=16..4096,n=16..4096, or @FILE");
    declare_set(arguments, m_options.pins)
        .here(
            "if one configuration is left, it is run again, and its source and build log are kept");
    declare_output(arguments, "RUN.h5", m_output,
                   "the results file; default: the problem's name and .h5");
    declare_json(arguments, m_json);
    declare_search(arguments);
    declare_measuring(arguments);
    m_many_sizes.declare(arguments);
    m_cluster.declare(arguments, m_options.devices);
    declare_timeouts(arguments, m_options.measuring);
    const auto take_compilers = [this](const std::string& text) {
      m_options.devices.compilers = static_cast<std::uint32_t>(WholeRange{0, 1024}.parse(text));
    };
    arguments
        .option("--compilers", "N", take_compilers,
                "Compiling processes for each device. With 0, nothing is compiled while anything "
                "is timed")
        .here("default: from the cores");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    const Stopwatch since_start;
    return m_cluster.run([&](orchestrator::Cluster& cluster) {
      complete_options(command_line);
      if (const auto sizes = m_many_sizes.sizes_of(m_problem, m_options)) {
        if (m_count_only || m_options.limit_occupancy) {
          throw InputError(
              "--count-only and --limit-occupancy take one size at a time, and one value of each "
              "defining parameter; choose them with --size and --set");
        }
        name_output(sizes->problems.front().description);
        SizesDisplay display;
        const orchestrator::SizesOutcome outcome =
            tune_sizes(m_options, *sizes, cluster, display, since_start);
        display.show_totals(since_start.elapsed());
        return summarise(outcome, sizes->noun(), m_options.output, m_json);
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
  void declare_search(Arguments& arguments) {
    arguments.heading("Search");
    declare_strategy(arguments, m_options.strategy);
    declare_budget(arguments, m_options.budget);
    declare_time_limit(arguments, m_options.time_limit);
    declare_seed(arguments, m_options.seed);
    declare_prior(arguments, m_options.priors);
    arguments.flag(
        "--joint", m_options.joint,
        "Search all combinations of a pipeline's parameters, not one group after another");
    arguments.flag("--prune", m_options.prune,
                   "Leave out configurations that would use a device poorly, judged by its probe");
    arguments.flag("--limit-occupancy", m_options.limit_occupancy,
                   "After the search, try the winner with fewer resident work-groups");
  }

  void declare_measuring(Arguments& arguments) {
    arguments.heading("Goal");
    declare_metric(arguments, m_options.metrics);
    declare_objective(arguments, m_options.objective).here("default: the problem's, or time");
    declare_limit(arguments, m_options.limits);
    declare_meter_all(arguments, m_options.meter_all);

    arguments.heading("Measuring");
    arguments.flag("--counters", m_options.measuring.counters,
                   "Gather hardware and simulated counters, in runs apart from the timed ones");
    arguments.flag("--count-only", m_count_only,
                   "Use no device, and only add simulated counters to the results in RUN.h5");
    arguments.flag("--cold-cache", m_options.measuring.cold_cache,
                   "Empty the device's caches before each timed run");
    const auto take_referee = [this](const std::string& path) {
      if (path.size() >= sizeof(sockaddr_un::sun_path)) {
        throw InputError(path + " is too long for a socket; give a shorter path");
      }
      m_options.measuring.referee = path;
    };
    arguments.option("--referee", "SOCKET", take_referee,
                     "Have the program that listens there accept each configuration's outputs too");
  }

  void name_output(const ProblemDescription& description) {
    const std::string family = family_name(description.name, description.identity);
    m_options.output = m_output.value_or(std::filesystem::path(family).filename().string() + ".h5");
    recall_metrics(m_options, description.hints);
  }

  void complete_options(std::span<const std::string> command_line) {
    // So that a padded winner can be pasted into --set.
    m_options.limit_occupancy |= std::ranges::any_of(m_options.pins, [](const std::string& pin) {
      return pin.find(fmt::format("{}=", padding_parameter)) != std::string::npos;
    });
    m_options.problem = m_problem.name;
    m_options.command_line.assign(command_line.begin(), command_line.end());
  }

  worker::ProblemRequest m_problem;
  orchestrator::TuneOptions m_options;
  ManySizesArguments m_many_sizes;
  ClusterArguments m_cluster;
  std::optional<std::string> m_output;
  bool m_count_only = false;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace portune::cli
