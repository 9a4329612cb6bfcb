#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "analysis/history.hpp"
#include "cli/commands.hpp"
#include "core/error.hpp"
#include "store/csv.hpp"
#include "store/data.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"

namespace portune::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const fs::path& input, const fs::path& output) {
  if (std::error_code absent; !output.has_filename() || fs::is_directory(output, absent)) {
    throw InputError(fmt::format("-o '{}' does not name a file", output.string()));
  }
  // Names are compared, since a live run's files are replaced all the time.
  const fs::path run_file = fs::canonical(input);
  std::error_code unreachable;
  const fs::path target = fs::weakly_canonical("." / output, unreachable);
  if (target == run_file || target == store::journal_path(run_file)) {
    throw InputError(fmt::format("-o {} would overwrite the run being exported", output.string()));
  }
  if ((target.extension() == ".h5" || target.extension() == ".journal") &&
      fs::exists(target, unreachable)) {
    throw InputError(fmt::format("-o {} would overwrite a results file", output.string()));
  }
}

/// For a pipe or a device, which cannot be replaced.
void write_in_place(const Run& run, std::span<const Row> rows, const fs::path& output) {
  std::ofstream stream(output, std::ios::binary);
  store::write_csv(run, rows, [&](std::string_view piece) {
    if (!(stream << piece << std::flush)) {
      store::throw_file_error("write", output);
    }
  });
}

class Export final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "export",
            .summary = "Write a table with a row for each configuration and class of device",
            .example = "portune export blur.h5 --format csv -o blur.csv"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_data, "A results file, finished or still being written");
    arguments.choice("--format", {"csv"}, m_format, "The format to write");
    arguments.option("-o,--output", "FILE", m_output, "Write here instead of to standard output");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const Run results = store::read_data(m_data);
    const std::vector<Row> rows = analysis::current_rows(results);
    if (!m_output) {
      store::write_csv(results, rows, [](std::string_view piece) { fmt::print("{}", piece); });
    } else if (std::error_code absent; fs::is_other(*m_output, absent)) {
      write_in_place(results, rows, *m_output);
    } else {
      const fs::path target = store::follow_links(*m_output);
      check_output(m_data, target);
      store::Replacement file(target);
      store::write_csv(results, rows, [&](std::string_view piece) { file.append(piece); });
      file.install();
    }
    return Exit::done;
  }

 private:
  std::string m_data;
  std::string m_format = "csv";
  std::optional<std::string> m_output;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace portune::cli
