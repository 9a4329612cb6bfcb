#include <fmt/core.h>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/bench_findings.hpp"
#include "cli/output/bench_output.hpp"
#include "cli/output/output_file.hpp"
#include "cli/output/progress_display.hpp"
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
    constexpr std::uint64_t most_heats = 1000;
    arguments.positional(
        "SUITE", m_suite,
        "rodinia, polybench, stencils, blas, synthetic, a folder of problems, or a manifest");
    declare_output(arguments, "NIGHT.h5", m_options.output,
                   "a new results file for each night; run again, it resumes")
        .required();
    arguments.option("--junit", "FILE", m_junit, "Write the verdicts there as JUnit XML");
    declare_json(arguments, m_json);

    arguments.heading("Search");
    declare_size(arguments, m_options.settings.sizes);
    declare_budget(arguments, m_options.settings.budget);
    declare_time_limit(arguments, m_options.time_limit).here("the workloads share it");
    declare_seed(arguments, m_options.seed);

    arguments.heading("Comparison");
    arguments.option("--baseline", "OLD.h5", m_options.baselines,
                     "An earlier night to start from and compare with. Add a fixed one to catch "
                     "slow drift");
    const auto take_threshold = [this](const std::string& text) {
      m_options.settings.threshold = orchestrator::parse_threshold(text);
    };
    arguments.option("--threshold", "PERCENT", take_threshold, "The slowdown that is tolerated")
        .here("default: 5%");
    arguments
        .number("--heats", {analysis::fewest_heats, most_heats}, m_options.heats,
                "In how many separate processes the winners are timed")
        .here("default: 5, or 3 with a budget of 5 or less");

    m_cluster.declare(arguments, m_options.devices);
    declare_timeouts(arguments, m_options.measuring);
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    const Stopwatch since_start;
    return m_cluster.run([&](orchestrator::Cluster& cluster) {
      m_options.command_line.assign(command_line.begin(), command_line.end());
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
        write_output(*m_junit, files_in_use(suite), document_of(night_junit(outcome)), "--junit");
      }
      return has_failed(outcome) ? Exit::no_valid_result : Exit::done;
    });
  }

 private:
  /// Those that the JUnit file must not replace.
  [[nodiscard]] std::vector<std::string> files_in_use(const orchestrator::Suite& suite) const {
    std::vector<std::string> files = m_options.baselines;
    files.insert(files.end(), {m_options.output.string(), m_suite});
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
  std::optional<std::string> m_junit;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace portune::cli
