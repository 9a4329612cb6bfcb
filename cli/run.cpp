#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/output_file.hpp"
#include "cli/split_arguments.hpp"
#include "cli/split_output.hpp"

namespace portune::cli {
namespace {

using orchestrator::SplitPlan;

/// The job's outputs as files in one folder.
class OutputFolder {
 public:
  /// Throws InputError now if a file could not be written later.
  OutputFolder(const std::filesystem::path& folder, const worker::Outline& outline,
               std::vector<std::string> inputs)
      : m_inputs(std::move(inputs)) {
    for (const BufferId id : outline.outputs) {
      std::string name = outline.buffers[id].name;
      if (name.find('/') != std::string::npos ||
          std::ranges::count(outline.buffers, name, &Buffer::name) > 1) {
        name = fmt::format("buffer{}", id);
      }
      m_files.push_back({id, folder / (name + ".bin")});
      check_output(m_files.back().path, m_inputs, "--outputs");
    }
  }

  /// `contents` is indexed by BufferId.
  [[nodiscard]] std::vector<OutputFile> write(std::span<const std::string> contents) const {
    for (const OutputFile& file : m_files) {
      write_output(
          file.path, m_inputs, [&](const Write& put) { put(contents[file.buffer]); }, "--outputs");
    }
    return m_files;
  }

 private:
  std::vector<std::string> m_inputs;
  std::vector<OutputFile> m_files;
};

class RunJob final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "run",
            .summary = "Run one job split across the devices of all ranks, and check its result",
            .example = "mpirun -n 4 portune run rodinia/hotspot --tuned hotspot.h5"};
  }

  void declare(Arguments& arguments) override {
    m_split.declare(arguments);
    arguments.option("--split", "SHARES", m_shares,
                     "Start with these shares, such as 1,2,4 or equal, for the devices in the "
                     "order in which they are printed");
    arguments.flag("--no-rebalance", m_keep_split, "Keep the first split to the end");
    arguments.flag("--no-verify", m_unchecked,
                   "Skip the comparison with the reference, which may take longer than the job");
    arguments.option("--outputs", "FOLDER", m_folder,
                     "Write each output buffer there as NAME.bin, unless the result is wrong");
    arguments.option("-o,--output", "RUN.h5", m_output,
                     "A results file to create, or add the job's times to, for `portune report`");
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    return m_split.run([&](const orchestrator::SplitOptions& options, orchestrator::Cluster& all) {
      return lead(options, all, command_line);
    });
  }

 private:
  [[nodiscard]] Exit lead(orchestrator::SplitOptions options, orchestrator::Cluster& cluster,
                          std::span<const std::string> command_line) const {
    using namespace orchestrator;
    if (m_shares && options.nodes) {
      throw InputError("--split decides the nodes too, so it excludes --nodes");
    }
    const auto weights = m_shares ? std::optional(parse_weights(*m_shares)) : std::nullopt;
    options.needs_all_devices = m_shares || options.nodes;
    const SplitSources sources = read_sources(options, print_note);
    check_results_file();
    if (std::error_code error;
        m_folder && !std::filesystem::create_directories(*m_folder, error) && error) {
      throw InputError(fmt::format("--outputs {}: {}", *m_folder, error.message()));
    }
    SplitPlan plan = plan_split(options, sources, Purpose::running, cluster,
                                cluster.take_inventories(), print_note);
    std::optional<OutputFolder> folder;
    if (m_folder) {
      folder.emplace(*m_folder, plan.squad.members.front().outline, inputs_of(options, sources));
    }
    JobOutcome outcome{execute(
        plan, {.split = weights ? std::optional(forced_split(*weights, plan)) : std::nullopt,
               .resident = options.resident,
               .rebalance = !m_keep_split,
               .keeps_parts = options.needs_all_devices})};
    if (!m_unchecked) {
      outcome.verdict = plan.open->verify(sources.problem.briefing.baselines);
      std::ranges::for_each(outcome.verdict.notes, print_note);
    }
    const bool is_wrong = outcome.verdict.fault.has_value();
    const auto contents = folder && !is_wrong ? plan.open->outputs() : std::vector<std::string>();
    // Other ranks would not wait for a root that is busy with files.
    plan.open.reset();
    cluster.dismiss();
    if (!contents.empty()) {
      outcome.files = folder->write(contents);
    }
    (m_json ? print_job_json : print_job)(plan, outcome);
    if (m_output && !is_wrong) {
      store::RunWriter writer(*m_output);
      std::ranges::for_each(writer.notes(), print_note);
      record_split(writer, plan, outcome.execution, PORTUNE_VERSION,
                   {command_line.begin(), command_line.end()});
      writer.close();
    }
    return is_wrong ? Exit::no_valid_result : Exit::done;
  }

  /// Before the work, and without creating it.
  void check_results_file() const {
    std::error_code absent;
    if (m_output && std::filesystem::exists(*m_output, absent)) {
      store::RunWriter(*m_output).close();
    } else if (m_output) {
      check_output(*m_output, {});
    }
  }

  [[nodiscard]] std::vector<std::string> inputs_of(
      const orchestrator::SplitOptions& options, const orchestrator::SplitSources& sources) const {
    std::vector<std::string> paths = options.tuned;
    const ProblemBundle& bundle = sources.problem.briefing.bundle;
    for (const auto* files : {&bundle.files, &bundle.binary_files}) {
      for (const auto& [path, contents] : *files) {
        paths.push_back(path);
      }
    }
    if (m_output) {
      paths.push_back(*m_output);
    }
    return paths;
  }

  SplitArguments m_split;
  std::optional<std::string> m_shares;
  std::optional<std::string> m_folder;
  std::optional<std::string> m_output;
  bool m_keep_split = false;
  bool m_unchecked = false;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunJob>(); }

}  // namespace portune::cli
