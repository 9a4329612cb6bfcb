#include <fmt/format.h>

#include <set>

#include "analysis/goal_checks.hpp"
#include "analysis/sizes.hpp"
#include "analysis/standings.hpp"
#include "analysis/versions.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/standings_output.hpp"
#include "core/sizes/sizes.hpp"
#include "orchestrator/prediction/wanted_size.hpp"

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
    declare_size(arguments, m_sizes).here("default: the latest, or all that were tuned together");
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
    std::vector<analysis::Standing> standings;
    for (const auto& [problem, device_class] :
         m_sizes.empty() ? analysis::select(results, m_selection) : scopes_at_size(results)) {
      standings.push_back(analysis::standing_on(results, problem, device_class, goal));
    }
    if (goal && !standings.empty() && standings.front().winner) {
      const Values winner = results.configuration(standings.front().winner->row);
      if (const std::optional<std::string> caution = standings.front().goal.caution(winner)) {
        print_note(*caution);
      }
    }
    if (m_sizes.empty()) {
      note_hidden_sizes(m_data, results);
    }
    print_standings(results, standings, m_json);
    return has_winner(standings) ? Exit::done : Exit::no_valid_result;
  }

 private:
  [[nodiscard]] std::vector<analysis::ProblemOnClass> scopes_at_size(const Run& run) const {
    const orchestrator::WantedSize wanted(m_sizes, std::nullopt);
    std::vector<analysis::ProblemOnClass> scopes;
    std::set<std::string> names;
    std::vector<std::string> held;
    for (const analysis::ProblemOnClass& scope :
         analysis::select(run, {.problem = m_selection.problem})) {
      const std::string& name = run.problems()[scope.problem].name;
      if (!names.insert(name).second) {
        continue;
      }
      if (const std::optional<ProblemId> version = wanted.version_in(run, name)) {
        for (const ClassId device_class : analysis::classes_of(run, *version)) {
          scopes.push_back({*version, device_class});
        }
      }
      for (const SessionId session : analysis::sessions_by_size(run, name)) {
        const std::string sizes =
            assignments_of(run.problems()[run.sessions()[session].problem].sizes);
        held.push_back(sizes.empty() ? name + ", without sizes"
                                     : fmt::format("{} at {}", name, sizes));
      }
    }
    if (scopes.empty()) {
      throw InputError(
          fmt::format("--size {}: {} knows no such size; give one of these as it is written:\n  {}",
                      fmt::join(m_sizes, " "), m_data, fmt::join(held, "\n  ")));
    }
    return analysis::narrowed(run, std::move(scopes), {.device = m_selection.device});
  }

  std::string m_data;
  analysis::Selection m_selection;
  std::vector<std::string> m_sizes;
  MetricArguments m_metrics;
  GoalArguments m_goal;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> best_command() { return std::make_unique<Best>(); }

}  // namespace portune::cli
