#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/replay_output.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::cli {
namespace {

std::vector<orchestrator::RecordedFile> recorded_files(std::span<const std::string> paths,
                                                       const MetricArguments& metrics) {
  std::vector<Run> runs = load_runs(paths);
  metrics.add_to_each(runs);
  std::vector<orchestrator::RecordedFile> files;
  files.reserve(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    files.push_back({paths[i], std::move(runs[i])});
  }
  return files;
}

bool found_winner(const orchestrator::ReplaySeries& series) {
  return std::ranges::any_of(series.searches,
                             [](const auto& search) { return search.best.has_value(); });
}

class Replay final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "replay",
            .summary = "Run a search on recorded results, and score how near the optimum it gets",
            .example = "portune replay A100.csv MI250X.csv --budget 50 --seeds 20 --transfer"};
  }

  void declare(Arguments& arguments) override {
    constexpr WholeRange some{1, 100'000};
    declare_data(arguments, m_paths);
    arguments
        .number("--seeds", some, m_options.seeds,
                "How many searches run on each table, with the seeds from --seed up")
        .here("default: 1");
    arguments.flag("--transfer", m_options.transfer, "Make the other tables each table's prior");
    arguments.number("--in-flight", some, m_in_flight, "How many evaluations run side by side")
        .here("default: 1");
    arguments.flag("--recorded-costs", m_options.settings.recorded_costs,
                   "Let each evaluation last as long as its compiling and benchmarking did");
    declare_json(arguments, m_json).here("it always is");

    arguments.heading("Search");
    declare_strategy(arguments, m_strategy);
    declare_budget(arguments, m_options.search.budget);
    declare_seed(arguments, m_options.search.seed);
    declare_prior(arguments, m_prior_paths);

    arguments.heading("Goal");
    m_metrics.declare(arguments);
    m_goal.declare(arguments, "time");
    declare_meter_all(arguments, m_options.search.meter_all);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    orchestrator::SearchPlan& search = m_options.search;
    search.strategy = m_strategy.value_or(search.strategy);
    search.goal = m_goal.goal().value_or(search.goal);
    m_options.settings.in_flight = static_cast<std::uint32_t>(m_in_flight);
    if (m_options.transfer || !m_prior_paths.empty()) {
      orchestrator::require_use_of_priors(search.strategy,
                                          m_options.transfer ? "--transfer" : "--prior");
    }
    const auto files = recorded_files(m_paths, m_metrics);
    const auto all = replay_all(files, recorded_files(m_prior_paths, {}), m_options,
                                [this](const auto& series) { print_series(series, m_options); });
    fmt::print("{}", replay_json(all, m_options));
    return std::ranges::any_of(all, found_winner) ? Exit::done : Exit::no_valid_result;
  }

 private:
  std::vector<std::string> m_paths;
  std::vector<std::string> m_prior_paths;
  std::optional<std::string> m_strategy;
  std::uint64_t m_in_flight = 1;
  orchestrator::ReplayOptions m_options;
  MetricArguments m_metrics;
  GoalArguments m_goal;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace portune::cli
