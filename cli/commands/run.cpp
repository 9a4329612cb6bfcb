#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "cli/arguments/shared_flags.hpp"
#include "cli/arguments/split_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/output_file.hpp"
#include "cli/output/output_folder.hpp"
#include "cli/output/split_output.hpp"
#include "orchestrator/split/forced_split.hpp"
#include "stencil/workload/grid.hpp"

namespace portune::cli {
namespace {

using orchestrator::SplitPlan;

class RunJob final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "run",
            .summary = "Run one job split across the devices of all ranks, and check its result",
            .example = "mpirun -n 4 portune run rodinia/hotspot --tuned hotspot.h5"};
  }

  void declare(Arguments& arguments) override {
    m_split.declare(arguments);
    arguments
        .option("--split", "SHARES", m_shares,
                "Start with these shares, such as 1,2,4 or equal, for the devices in the "
                "order in which they are printed")
        .excludes("--nodes");
    arguments.flag("--no-rebalance", m_keep_split, "Keep the first split to the end");
    arguments.flag("--no-verify", m_unchecked,
                   "Skip the comparison with the reference, which may take longer than the job");
    arguments.option("--outputs", "FOLDER", m_folder,
                     "Write each output buffer there, unless the result is wrong");
    arguments.choice("--outputs-as", {"bin", "npy", "pgm"}, m_format,
                     "Write them with bare elements, for NumPy, or as a stencil's pictures");
    declare_output(arguments, "RUN.h5", m_output,
                   "a results file to create, or add the job's times to, for `portune report`");
    declare_json(arguments, m_json);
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
    const auto weights = m_shares ? std::optional(parse_weights(*m_shares)) : std::nullopt;
    options.needs_all_devices = m_shares || options.nodes;
    const SplitSources sources = read_sources(options, print_note);
    check_results_file();
    std::optional<OutputFolder> folder = open_folder(options, sources);
    SplitPlan plan = plan_split(options, sources, Purpose::running, cluster,
                                cluster.take_inventories(), print_note);
    if (folder) {
      folder->name_files(plan.squad.members.front().outline);
    }
    JobOutcome outcome{execute(
        plan, {.split = weights ? std::optional(forced_split(*weights, plan)) : std::nullopt,
               .resident = options.resident,
               .rebalance = !m_keep_split,
               .keeps_parts = options.needs_all_devices})};
    if (!m_unchecked) {
      outcome.verdict = plan.open->verify(sources.problem.briefing.baselines);
      print_notes(outcome.verdict.notes);
    }
    const bool is_wrong = outcome.verdict.fault.has_value();
    const auto contents = folder && !is_wrong ? plan.open->outputs() : std::vector<std::string>();
    // Other ranks would not wait for a root that is busy with files.
    plan.open.reset();
    cluster.dismiss();
    if (!contents.empty()) {
      outcome.files = folder->write(contents);
    }
    (m_json ? print_job_json : print_job)(plan, sources.problem.space.definition(), outcome);
    if (m_output && !is_wrong) {
      store::RunWriter writer(*m_output);
      print_notes(writer.notes());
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

  [[nodiscard]] std::optional<OutputFolder> open_folder(
      const orchestrator::SplitOptions& options, const orchestrator::SplitSources& sources) const {
    if (!m_folder) {
      if (m_format != "bin") {
        throw InputError("--outputs-as needs --outputs; add that, or leave out --outputs-as");
      }
      return std::nullopt;
    }
    const ProblemBundle& bundle = sources.problem.briefing.bundle;
    OutputFolder::Options wanted{
        .folder = *m_folder, .format = m_format, .inputs = paths_in(bundle)};
    wanted.inputs.insert(wanted.inputs.end(), options.tuned.begin(), options.tuned.end());
    if (m_output) {
      wanted.inputs.push_back(*m_output);
    }
    if (!bundle.source.empty()) {
      wanted.shape = stencil::image_shape(sources.problem.problem.sizes);
    }
    return OutputFolder(std::move(wanted));
  }

  SplitArguments m_split;
  std::optional<std::string> m_shares;
  std::optional<std::string> m_folder;
  std::string m_format = "bin";
  std::optional<std::string> m_output;
  bool m_keep_split = false;
  bool m_unchecked = false;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunJob>(); }

}  // namespace portune::cli
