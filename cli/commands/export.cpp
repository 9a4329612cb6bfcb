#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "analysis/goal_checks.hpp"
#include "analysis/history.hpp"
#include "analysis/lookup/header.hpp"
#include "analysis/lookup/model_evidence.hpp"
#include "analysis/sizes.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/output_file.hpp"
#include "core/error.hpp"
#include "store/csv.hpp"
#include "store/model_file.hpp"
#include "store/t4.hpp"

namespace portune::cli {
namespace {

namespace lookup = analysis::lookup;

Document csv_document(const Run& run, const analysis::Selection& selection) {
  std::vector<Row> rows;
  std::vector<std::string> sizes;
  for (const auto& [problem, device_class] : analysis::select(run, selection)) {
    std::ranges::copy(analysis::current_rows(run, problem, device_class), std::back_inserter(rows));
    const ProblemRecord& record = run.problems()[problem];
    for (const auto& [name, value] : record.sizes) {
      if (std::ranges::count(sizes, name) == 0 && analysis::has_many_sizes(run, record.name)) {
        sizes.push_back(name);
      }
    }
  }
  return [&run, rows = std::move(rows), sizes](const Write& write) {
    store::write_csv(run, rows, write, sizes);
  };
}

Document t4_document(const Run& run, const analysis::Selection& selection) {
  return [&run, scope = analysis::select_one(run, selection)](const Write& write) {
    store::write_t4(run, scope.problem, scope.device_class,
                    analysis::current_rows(run, scope.problem, scope.device_class), write);
  };
}

class Export final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "export",
            .summary = "Write all results as CSV or T4, or the winners as a C header",
            .example = "portune export blur.h5 --format csv -o blur.csv"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_data);
    arguments.choice("--format", {"csv", "t4", "header"}, m_format,
                     "What to write. T4 holds one problem on one device, and a header looks up a "
                     "configuration by device and size");
    declare_json(arguments, m_json).here("the same as --format t4").excludes("--format");
    declare_output(arguments, "FILE", m_output, "default: standard output");
    declare_selection(arguments, m_selection);
    m_metrics.declare(arguments);

    arguments.heading("For a header");
    arguments.option("--prefix", "NAME", m_prefix, "What its names begin with")
        .here("default: portune");
    m_goal.declare(arguments, "that of the latest `tune`");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    if (m_format == "header") {
      return export_header();
    }
    if (m_prefix || m_goal.goal()) {
      throw InputError(
          "--prefix, --objective and --limit need --format header; add that, or leave them out");
    }
    const Run results = m_metrics.added_to(load_data(m_data).run);
    note_hidden_sizes(m_data, results);
    emit(m_output, {&m_data, 1},
         (m_json || m_format == "t4" ? t4_document : csv_document)(results, m_selection));
    return Exit::done;
  }

 private:
  [[nodiscard]] Exit export_header() const {
    std::vector<lookup::Table> tables;
    for (const lookup::Evidence& evidence : evidence_for_header()) {
      const std::string& name = evidence.subject.name;
      if (!evidence.has_winner()) {
        print_note(name + ": it has no valid result, and is left out");
        continue;
      }
      for (const std::string& note : tables.emplace_back(lookup::table_of(evidence)).notes) {
        print_note(fmt::format("{}: {}", name, note));
      }
    }
    if (tables.empty()) {
      print_error(m_data + " has no valid result, so there is no header; `portune best` says why");
      return Exit::no_valid_result;
    }
    emit(m_output, {&m_data, 1},
         document_of(lookup::header_of(tables, m_prefix.value_or("portune"))));
    return Exit::done;
  }

  [[nodiscard]] std::vector<lookup::Evidence> evidence_for_header() const {
    const std::optional<analysis::Goal> goal = m_goal.goal();
    if (!store::is_model_file(m_data)) {
      const Run results = m_metrics.added_to(load_data(m_data).run);
      if (goal) {
        analysis::require_measurable(*goal, results, m_data);
      }
      return lookup::evidence_in(results, m_selection, goal);
    }
    if (goal || m_metrics.any() || m_selection.problem || m_selection.device) {
      throw InputError(m_data +
                       " is a model, which has no results to narrow or judge; leave out --problem, "
                       "--device, --metric, --objective and --limit");
    }
    return {lookup::evidence_in(analysis::shapes::Model(store::read_models(m_data)))};
  }

  std::string m_data;
  std::string m_format = "csv";
  analysis::Selection m_selection;
  MetricArguments m_metrics;
  GoalArguments m_goal;
  std::optional<std::string> m_prefix;
  std::optional<std::string> m_output;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace portune::cli
