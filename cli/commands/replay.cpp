#include "orchestrator/replay/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <nlohmann/json.hpp>

#include "analysis/sizes.hpp"
#include "analysis/standings.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/goal_arguments.hpp"
#include "cli/arguments/metric_arguments.hpp"
#include "cli/arguments/option_checks.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/standings_output.hpp"
#include "core/class_labels.hpp"
#include "core/error.hpp"
#include "orchestrator/strategies/prior.hpp"

namespace portune::cli {
namespace {

using orchestrator::RecordedTable;

struct NamedTable {
  std::string path;
  RecordedTable table;

  [[nodiscard]] std::string problem() const {
    return analysis::problem_label(table.run(), table.problem());
  }
  [[nodiscard]] std::string device() const {
    return class_labels(table.run().classes())[table.device_class()];
  }
};

class Replay final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "replay",
            .summary = "Run a search on recorded results, and score how near the optimum it gets",
            .example = "portune replay A100.csv MI250X.csv --budget 50 --seeds 20 --transfer"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_data, "Results files, ours or any that `import` reads");
    arguments.option("--strategy", "NAME", m_strategy,
                     fmt::format("One of {}", fmt::join(orchestrator::strategy_names(), ", ")));
    arguments.option("--budget", "N", m_budget, "How many configurations each search tries");
    arguments.option("--seeds", "K", m_seeds, "How many searches run on each table (default 1)");
    arguments.option("--seed", "N", m_first_seed, "The seed of the first of them (default 0)");
    arguments.flag("--transfer", m_transfer, "Make the other tables each table's prior");
    arguments.option("--prior", "DATA", m_prior_paths, prior_help);
    m_metrics.declare(arguments);
    m_goal_arguments.declare(arguments, "time");
    arguments.flag("--meter-all", m_meter_all,
                   "Read the energy of every configuration, not only of those that could win");
    arguments.option("--in-flight", "N", m_in_flight,
                     "How many evaluations run side by side (default 1)");
    arguments.flag("--recorded-costs", m_settings.recorded_costs,
                   "Let each evaluation last as long as its compiling and benchmarking did");
    arguments.flag("--json", m_json, "Changes nothing: the result is always JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    check_options();
    read_files();
    Json runs = Json::array();
    double score = 0;
    for (const NamedTable& named : m_tables) {
      score += replay_seeds(named, runs) / static_cast<double>(m_tables.size());
    }
    fmt::print("{}\n", json_text(Json{{"runs", runs}, {"score", score}}, -1));
    return m_has_winner ? Exit::done : Exit::no_valid_result;
  }

 private:
  void check_options() {
    constexpr std::uint64_t most = 100'000;
    orchestrator::check_strategy_name(m_strategy.value_or("auto"));
    if (m_transfer || !m_prior_paths.empty()) {
      orchestrator::require_use_of_priors(m_strategy.value_or("auto"),
                                          m_transfer ? "--transfer" : "--prior");
    }
    require_range("--budget", m_budget, 1);
    require_range("--seeds", m_seeds, 1, most);
    require_range("--in-flight", m_in_flight, 1, most);
    m_goal = m_goal_arguments.goal().value_or(analysis::Goal());
    m_settings.in_flight = static_cast<std::uint32_t>(m_in_flight.value_or(1));
  }

  void read_files() {
    for (const std::string& path : m_data) {
      m_runs.push_back(load_data(path).run);
    }
    m_metrics.add_to_each(m_runs);
    for (std::size_t i = 0; i < m_data.size(); ++i) {
      const std::string& path = m_data[i];
      std::vector<RecordedTable> tables = orchestrator::tables_in(m_runs[i]);
      if (tables.empty()) {
        throw InputError(path + ": it holds no results");
      }
      m_goal.require_metrics(analysis::metrics_of(m_runs[i]), path);
      for (RecordedTable& table : tables) {
        m_tables.push_back({path, std::move(table)});
      }
    }
    for (const std::string& path : m_prior_paths) {
      m_prior_runs.push_back(load_data(path).run);
    }
  }

  [[nodiscard]] orchestrator::Priors priors_for(const RecordedTable& table,
                                                const analysis::Goal& goal) const {
    orchestrator::Priors priors;
    for (std::size_t i = 0; i < m_prior_runs.size(); ++i) {
      const orchestrator::Priors found =
          orchestrator::priors_in(table.space(), m_prior_runs[i], goal);
      if (found.empty()) {
        fmt::print(stderr, "note: {}\n",
                   orchestrator::note_on_unrelated_prior(table.space(), m_prior_paths[i]));
      }
      priors.insert(priors.end(), found.begin(), found.end());
    }
    for (const auto& [path, other] : m_tables) {
      if (m_transfer && &other != &table) {
        priors.push_back(orchestrator::prior_for(table.space(), other.run(), other.rows(), goal));
      }
    }
    std::erase(priors, nullptr);
    return priors;
  }

  /// Returns the mean score.
  double replay_seeds(const NamedTable& named, Json& runs) {
    const RecordedTable& table = named.table;
    const analysis::Goal goal = analysis::goal_for(table.run(), table.problem(), m_goal);
    if (const std::optional<std::string> caution = goal.caution(table.space().at(0))) {
      fmt::print(stderr, "note: {}\n", *caution);
    }
    orchestrator::SearchPlan plan{.strategy = m_strategy.value_or("auto"),
                                  .budget = m_budget,
                                  .priors = priors_for(table, goal),
                                  .goal = goal,
                                  .meter_all = m_meter_all};
    const std::uint64_t seeds = m_seeds.value_or(1);
    double score = 0;
    Seconds deciding{};
    std::size_t evaluations = 0;
    std::size_t readings = 0;
    for (std::uint64_t i = 0; i < seeds; ++i) {
      plan.seed = m_first_seed.value_or(0) + i;
      const orchestrator::Replayed replayed = orchestrator::replay(table, plan, m_settings);
      score += replayed.score / static_cast<double>(seeds);
      m_has_winner = m_has_winner || replayed.best.has_value();
      deciding += replayed.deciding;
      evaluations += replayed.rows.size();
      readings += replayed.readings;
      Json& entry = runs.emplace_back(Json{{"table", named.path},
                                           {"seed", plan.seed},
                                           {"rows", replayed.rows},
                                           {"score", replayed.score},
                                           {"problem", named.problem()},
                                           {"device", named.device()}});
      if (!m_goal.is_plain()) {
        entry["best_row"] = replayed.best ? Json(*replayed.best) : Json();
      }
      if (plan.needs_meter()) {
        entry["readings"] = replayed.readings;
      }
      if (m_settings.recorded_costs) {
        entry["elapsed_s"] = replayed.elapsed.count();
      }
      if (!replayed.reason_to_stop.empty()) {
        entry["stopped"] = replayed.reason_to_stop;
      }
    }
    fmt::print(stderr, "{} on {}: {:.4f} of the optimum after {} evaluations{}{}; {} a proposal\n",
               named.problem(), named.device(), score, evaluations / seeds,
               plan.needs_meter() ? fmt::format(" with {} readings", readings / seeds) : "",
               plan.priors.empty() && !m_transfer
                   ? ""
                   : fmt::format(" and {} prior tables", plan.priors.size()),
               to_text(deciding / static_cast<double>(evaluations)));
    if (score == 0) {
      note_nearest_miss(table);
    }
    return score;
  }

  void note_nearest_miss(const RecordedTable& table) const {
    const analysis::Standing standing =
        analysis::standing_on(table.run(), table.problem(), table.device_class(), m_goal);
    if (standing.nearest_miss) {
      fmt::print(stderr, "note: nothing in the table meets the limits; the nearest is {}\n",
                 miss_text(table.run(), m_goal, *standing.nearest_miss));
    }
  }

  std::vector<std::string> m_data;
  std::vector<std::string> m_prior_paths;
  std::optional<std::string> m_strategy;
  std::optional<std::uint64_t> m_budget;
  std::optional<std::uint64_t> m_seeds;
  std::optional<std::uint64_t> m_first_seed;
  std::optional<std::uint64_t> m_in_flight;
  orchestrator::ReplaySettings m_settings;
  MetricArguments m_metrics;
  GoalArguments m_goal_arguments;
  analysis::Goal m_goal;
  bool m_meter_all = false;
  bool m_transfer = false;
  bool m_json = false;

  /// The tables point into it.
  std::deque<Run> m_runs;
  std::vector<NamedTable> m_tables;
  std::vector<Run> m_prior_runs;
  bool m_has_winner = false;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace portune::cli
