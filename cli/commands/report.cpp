#include "analysis/report/report.hpp"

#include <utility>

#include "analysis/report/nights.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/metric_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/output_file.hpp"
#include "core/error.hpp"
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
    arguments.positional("DATA", m_paths,
                         "Results files, one for each night, or anything that `portune import` "
                         "reads, in any order");
    arguments.option("-o,--output", "FILE", m_output, "The HTML file to write (required)");
    m_metrics.declare(arguments);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    if (!m_output) {
      throw InputError("say which page to write, with -o report.html");
    }
    check_output(*m_output, m_paths);
    std::vector<Run> runs;
    runs.reserve(m_paths.size());
    for (const std::string& path : m_paths) {
      runs.push_back(load_data(path).run);
    }
    m_metrics.add_to_each(runs);
    std::vector<Run> nights;
    for (std::vector<Run>& night : analysis::report::group_by_night(std::move(runs))) {
      nights.push_back(merged(std::move(night)));
    }
    write_output(*m_output, m_paths,
                 [&](const Write& write) { write(analysis::report::html_report(nights)); });
    return Exit::done;
  }

 private:
  std::vector<std::string> m_paths;
  std::optional<std::string> m_output;
  MetricArguments m_metrics;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace portune::cli
