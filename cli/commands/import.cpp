#include "analysis/goal_checks.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/import_output.hpp"
#include "cli/output/messages.hpp"
#include "store/merge.hpp"
#include "store/run_file.hpp"

namespace portune::cli {
namespace {

class Import final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "import",
            .summary = "Merge our results and T4, Kernel Tuner, KTT and CSV files into one file",
            .example = "portune import laptop.h5 cache.json gemm/*.csv.gz -o all.h5"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_paths);
    declare_output(arguments, "OUT.h5", m_output, "a results file to create or add to").required();
    arguments.option("--as-problem", "NAME", m_names.problem, "The problem of files that name none")
        .here("default: the folder's name")
        .formerly("--problem");
    arguments.option("--as-device", "NAME", m_names.device, "The device of files that name none")
        .here("default: the file's name")
        .formerly("--device");
    m_metrics.declare(arguments);
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    // Everything is read before the output is touched, so that a bad file changes nothing.
    std::vector<ImportedFile> inputs;
    inputs.reserve(m_paths.size());
    std::vector<Run*> runs;
    runs.reserve(m_paths.size());
    for (const std::string& path : m_paths) {
      runs.push_back(&inputs.emplace_back(ImportedFile{path, load_data(path, m_names)}).file.run);
    }
    m_metrics.add_to(runs);
    for (const ImportedFile& input : inputs) {
      if (m_metrics.any()) {
        analysis::require_metrics_of_stored_goals(input.file.run, input.path);
      }
    }
    store::RunWriter writer(m_output);
    print_notes(writer.notes());
    merge_into(writer, inputs);
    writer.close();
    (m_json ? print_import_json : print_import)(inputs, m_output, writer.run());
    return Exit::done;
  }

 private:
  void merge_into(store::RunWriter& writer, std::span<ImportedFile> inputs) const {
    std::vector<const Run*> runs = {&writer.run()};
    for (const ImportedFile& input : inputs) {
      runs.push_back(&input.file.run);
    }
    store::Merged merged = store::merge(runs);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      inputs[i].new_results = merged.new_results[i + 1];
      inputs[i].new_counts = merged.new_counts[i + 1];
      inputs[i].new_splits = merged.new_splits[i + 1];
    }
    note_namesakes(merged.run, writer.run().problems().size());
    // Again, since a later session in the output may have defined one otherwise.
    writer.replace(m_metrics.added_to(std::move(merged.run)));
  }

  std::vector<std::string> m_paths;
  std::string m_output;
  store::FallbackNames m_names;
  MetricArguments m_metrics;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> import_command() { return std::make_unique<Import>(); }

}  // namespace portune::cli
