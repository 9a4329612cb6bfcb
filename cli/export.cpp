#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "analysis/history.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "cli/output_file.hpp"
#include "store/csv.hpp"
#include "store/t4.hpp"

namespace portune::cli {
namespace {

Document csv_document(const Run& run, const analysis::Selection& selection) {
  std::vector<Row> rows;
  for (const auto& [problem, device_class] : analysis::select(run, selection)) {
    std::ranges::copy(analysis::current_rows(run, problem, device_class), std::back_inserter(rows));
  }
  return [&run, rows = std::move(rows)](const Write& write) { store::write_csv(run, rows, write); };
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
            .summary = "Write the result of each configuration as CSV or T4",
            .example = "portune export blur.h5 --format csv -o blur.csv"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_data, data_help);
    arguments.choice("--format", {"csv", "t4"}, m_format,
                     "The format to write; T4 holds one problem on one device");
    declare_selection(arguments, m_selection);
    arguments.option("-o,--output", "FILE", m_output, "Write here instead of to standard output");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const Run results = load_data(m_data).run;
    const Document document = (m_format == "t4" ? t4_document : csv_document)(results, m_selection);
    if (!m_output) {
      document([](std::string_view piece) { fmt::print("{}", piece); });
    } else {
      write_output(*m_output, {&m_data, 1}, document);
    }
    return Exit::done;
  }

 private:
  std::string m_data;
  std::string m_format = "csv";
  analysis::Selection m_selection;
  std::optional<std::string> m_output;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace portune::cli
