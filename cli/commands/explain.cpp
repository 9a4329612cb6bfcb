#include <fmt/core.h>

#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/explanation_output.hpp"

namespace portune::cli {
namespace {

class Explain final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "explain",
            .summary = "Show which parameters matter, and where, as a regression tree",
            .example = "portune explain blur.h5 --column compile_ms --depth 2"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_data);
    arguments
        .option("--column", "NAME", m_settings.column,
                "A measured column, counter or metric to explain")
        .here("default: " + m_settings.column);
    arguments.number("--depth", {}, m_settings.depth, "How many levels of the tree to show")
        .here(fmt::format("default: {}", m_settings.depth));
    m_metrics.declare(arguments);
    declare_selection(arguments, m_selection);
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const Run results = m_metrics.added_to(load_data(m_data).run);
    std::vector<analysis::Explanation> explanations;
    bool any_value = false;
    for (const auto& [problem, device_class] : analysis::select(results, m_selection)) {
      explanations.push_back(analysis::explain(results, problem, device_class, m_settings));
      any_value = any_value || !explanations.back().subspaces.empty();
    }
    if (m_json) {
      fmt::print("{}\n", explanations_json(results, explanations));
    } else {
      print_explanations(results, explanations);
    }
    return any_value ? Exit::done : Exit::no_valid_result;
  }

 private:
  std::string m_data;
  analysis::ExplanationSettings m_settings;
  analysis::Selection m_selection;
  MetricArguments m_metrics;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace portune::cli
