#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "analysis/history.hpp"
#include "analysis/sizes.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/goal_arguments.hpp"
#include "cli/arguments/metric_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/modes/export_header.hpp"
#include "cli/output/output_file.hpp"
#include "core/error.hpp"
#include "store/csv.hpp"
#include "store/t4.hpp"

namespace portune::cli {
namespace {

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
    arguments.positional("DATA", m_data, data_help);
    arguments.choice("--format", {"csv", "t4", "header"}, m_format,
                     "The format to write; T4 holds one problem on one device, and a header "
                     "looks up a configuration by device and size");
    arguments.option("--prefix", "NAME", m_prefix,
                     "What a header's names begin with, in place of 'portune'");
    declare_selection(arguments, m_selection);
    m_metrics.declare(arguments);
    m_goal.declare(arguments, "that of the latest `tune`; only a header goes by it");
    arguments.option("-o,--output", "FILE", m_output, "Write here instead of to standard output");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    if (m_format == "header") {
      return export_header();
    }
    if (m_prefix) {
      throw InputError("--prefix goes with --format header");
    }
    if (m_goal.goal()) {
      throw InputError("--objective and --limit go with --format header");
    }
    const Run results = m_metrics.added_to(load_data(m_data).run);
    emit((m_format == "t4" ? t4_document : csv_document)(results, m_selection));
    return Exit::done;
  }

 private:
  [[nodiscard]] Exit export_header() const {
    const std::optional<std::string> header =
        exported_header(m_data, {m_selection, m_metrics, m_goal.goal()}, m_prefix);
    if (!header) {
      fmt::print(stderr, "portune: {} has no valid result, so there is no header\n", m_data);
      return Exit::no_valid_result;
    }
    emit([&](const Write& write) { write(*header); });
    return Exit::done;
  }

  void emit(const Document& document) const {
    if (!m_output) {
      document([](std::string_view piece) { fmt::print("{}", piece); });
    } else {
      write_output(*m_output, {&m_data, 1}, document);
    }
  }

  std::string m_data;
  std::string m_format = "csv";
  analysis::Selection m_selection;
  MetricArguments m_metrics;
  GoalArguments m_goal;
  std::optional<std::string> m_prefix;
  std::optional<std::string> m_output;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace portune::cli
