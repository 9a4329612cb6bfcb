#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "analysis/history.hpp"
#include "cli/commands.hpp"
#include "cli/data_arguments.hpp"
#include "core/error.hpp"
#include "store/csv.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"
#include "store/t4.hpp"

namespace portune::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const fs::path& input, const fs::path& output) {
  if (std::error_code absent; !output.has_filename() || fs::is_directory(output, absent)) {
    throw InputError(fmt::format("-o '{}' does not name a file", output.string()));
  }
  // Names are compared, since a live run's files are replaced all the time.
  std::error_code unreachable;
  const fs::path run_file = fs::canonical(input, unreachable);
  const fs::path target = fs::weakly_canonical("." / output, unreachable);
  if (!run_file.empty() && (target == run_file || target == store::journal_path(run_file))) {
    throw InputError(fmt::format("-o {} would overwrite the run being exported", output.string()));
  }
  if ((target.extension() == ".h5" || target.extension() == ".journal") &&
      fs::exists(target, unreachable)) {
    throw InputError(fmt::format("-o {} would overwrite a results file", output.string()));
  }
}

using Write = std::function<void(std::string_view)>;
/// Hands its text to the function, piece by piece.
using Document = std::function<void(const Write&)>;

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

/// For a pipe or a device, which cannot be replaced.
void write_in_place(const Document& document, const fs::path& output) {
  std::ofstream stream(output, std::ios::binary);
  document([&](std::string_view piece) {
    if (!(stream << piece << std::flush)) {
      store::throw_file_error("write", output);
    }
  });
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
    } else if (std::error_code absent; fs::is_other(*m_output, absent)) {
      write_in_place(document, *m_output);
    } else {
      const fs::path target = store::follow_links(*m_output);
      check_output(m_data, target);
      store::Replacement file(target);
      document([&](std::string_view piece) { file.append(piece); });
      file.install();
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
