
#include <algorithm>

#include "analysis/goal_checks.hpp"
#include "analysis/standings.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/standings_output.hpp"

namespace portune::cli {
namespace {

class Best final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "best",
            .summary = "Show the best correct configuration on each class of device",
            .example = "portune best blur.h5"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_data);
    declare_selection(arguments, m_selection);
    m_metrics.declare(arguments);
    m_goal.declare(arguments, "that of the latest `tune`");
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const std::optional<analysis::Goal> goal = m_goal.goal();
    const Run results = m_metrics.added_to(load_data(m_data).run);
    if (goal) {
      analysis::require_measurable(*goal, results, m_data);
    }
    const std::vector<analysis::ProblemOnClass> scopes = analysis::select(results, m_selection);
    std::vector<analysis::Standing> standings = analysis::standings(results, goal);
    std::erase_if(standings, [&](const analysis::Standing& standing) {
      const analysis::ProblemOnClass scope{standing.problem, standing.device_class};
      return std::ranges::find(scopes, scope) == scopes.end();
    });
    if (goal && !standings.empty() && standings.front().winner) {
      const Values winner = results.configuration(standings.front().winner->row);
      if (const std::optional<std::string> caution = standings.front().goal.caution(winner)) {
        print_note(*caution);
      }
    }
    note_hidden_sizes(m_data, results);
    print_standings(results, standings, m_json);
    return has_winner(standings) ? Exit::done : Exit::no_valid_result;
  }

 private:
  std::string m_data;
  analysis::Selection m_selection;
  MetricArguments m_metrics;
  GoalArguments m_goal;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> best_command() { return std::make_unique<Best>(); }

}  // namespace portune::cli
