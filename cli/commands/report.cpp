#include "analysis/report/report.hpp"

#include <utility>

#include "analysis/report/nights.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output_file.hpp"
#include "store/merge.hpp"

namespace portune::cli {
namespace {

Run merged(std::vector<Run> runs) {
  if (runs.size() == 1) {
    return std::move(runs.front());
  }
  std::vector<const Run*> parts;
  parts.reserve(runs.size());
  for (const Run& run : runs) {
    parts.push_back(&run);
  }
  return store::merge(parts).run;
}

class Report final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "report",
            .summary = "Write one self-contained page about a run, imported data or many nights",
            .example = "portune report nights/*.h5 -o report.html"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_paths).here("one for each night, in any order");
    declare_output(arguments, "report.html", m_output, "the page").required();
    m_metrics.declare(arguments);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    check_output(m_output, m_paths);
    std::vector<Run> runs = load_runs(m_paths);
    m_metrics.add_to_each(runs);
    std::vector<Run> nights;
    for (std::vector<Run>& night : analysis::report::group_by_night(std::move(runs))) {
      nights.push_back(merged(std::move(night)));
    }
    write_output(m_output, m_paths, document_of(analysis::report::html_report(nights)));
    return Exit::done;
  }

 private:
  std::vector<std::string> m_paths;
  std::string m_output;
  MetricArguments m_metrics;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace portune::cli
