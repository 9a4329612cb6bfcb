#include <fmt/core.h>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/option_checks.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/bench_findings.hpp"
#include "cli/output/bench_output.hpp"
#include "cli/output/output_file.hpp"
#include "cli/output/progress_display.hpp"
#include "core/error.hpp"
#include "orchestrator/nightly/night.hpp"

namespace portune::cli {
namespace {

class Bench final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "bench",
        .summary = "Tune a suite on every device, score its portability and find regressions",
        .example = "mpirun portune bench rodinia -o tonight.h5 --baseline last.h5 --time-limit 1h"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional(
        "SUITE", m_suite,
        "rodinia, polybench, stencils, synthetic, a folder of problems, or a manifest");
    arguments.option(
        "-o,--output", "NIGHT.h5", m_output,
        "The results file, a new one for each night (required); run again, it resumes");
    arguments.option("--baseline", "OLD.h5", m_options.baselines,
                     "An earlier night to start from and compare with. Add a fixed one to catch "
                     "slow drift");
    arguments.option("--time-limit", "TIME", m_time_limit,
                     "End within this time, such as 1h. The workloads share it");
    arguments.option("--size", "SIZE", m_options.settings.sizes, size_help);
    arguments.option("--budget", "N", m_options.settings.budget,
                     "How many configurations each class tries for each workload (default: auto "
                     "decides)");
    arguments.option("--threshold", "PERCENT", m_threshold,
                     "The slowdown that is tolerated (default 5%)");
    arguments.option("--heats", "N", m_heats,
                     "In how many separate processes the winners are timed (default 5, or 3 "
                     "with a budget of 5 or less)");
    arguments.option("--timeout", "TIME", m_timeout, "The limit for one launch (default 30s)");
    arguments.option("--seed", "N", m_seed, "For the strategy (default 0)");
    m_cluster.declare(arguments);
    arguments.option("--junit", "FILE", m_junit, "Write the verdicts there as JUnit XML");
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    const Stopwatch since_start;
    return m_cluster.run([&](orchestrator::Cluster& cluster) {
      complete_options(command_line);
      const orchestrator::Suite suite = orchestrator::read_suite(m_suite);
      if (m_junit) {
        check_output(*m_junit, files_in_use(suite), "--junit");
      }
      const orchestrator::NightOutcome outcome = [&] {
        ProgressDisplay display;
        return run_night(suite, m_options, cluster, display, since_start);
      }();
      fmt::print("{}", m_json ? night_json(outcome) : night_text(outcome));
      if (m_junit) {
        write_output(
            *m_junit, files_in_use(suite), [&](const Write& write) { write(night_junit(outcome)); },
            "--junit");
      }
      return has_failed(outcome) ? Exit::no_valid_result : Exit::done;
    });
  }

 private:
  void complete_options(std::span<const std::string> command_line) {
    constexpr std::uint64_t most_heats = 1000;
    if (!m_output) {
      throw InputError("-o is required: it names tonight's results file");
    }
    require_range("--budget", m_options.settings.budget, 1);
    require_range("--heats", m_heats, analysis::fewest_heats, most_heats);
    try {
      if (m_threshold) {
        m_options.settings.threshold = orchestrator::parse_threshold(*m_threshold);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("--threshold: {}", error.what()));
    }
    m_options.heats = m_heats;
    m_options.output = *m_output;
    m_options.time_limit = duration_of("--time-limit", m_time_limit);
    m_options.measuring.launch_timeout =
        duration_of("--timeout", m_timeout).value_or(m_options.measuring.launch_timeout);
    m_options.seed = m_seed.value_or(0);
    m_options.devices = m_cluster.device_choice();
    m_options.command_line.assign(command_line.begin(), command_line.end());
  }

  /// Those that the JUnit file must not replace.
  [[nodiscard]] std::vector<std::string> files_in_use(const orchestrator::Suite& suite) const {
    std::vector<std::string> files = m_options.baselines;
    files.insert(files.end(), {*m_output, m_suite});
    if (suite.pinned_baseline) {
      files.push_back(*suite.pinned_baseline);
    }
    for (const orchestrator::SuiteEntry& entry : suite.entries) {
      files.push_back(entry.problem);
    }
    return files;
  }

  orchestrator::NightOptions m_options;
  ClusterArguments m_cluster;
  std::string m_suite;
  std::optional<std::string> m_output;
  std::optional<std::string> m_time_limit;
  std::optional<std::string> m_threshold;
  std::optional<std::string> m_timeout;
  std::optional<std::string> m_junit;
  std::optional<std::uint64_t> m_heats;
  std::optional<std::uint64_t> m_seed;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace portune::cli
