#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/compile_output.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/output_file.hpp"
#include "core/error.hpp"
#include "core/support/file_io.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "stencil/workload/t1_export.hpp"
#include "worker/executor/plugin_setup.hpp"

namespace portune::cli {
namespace {

/// The kernel and the problem take the stencil's name, which a hand-written pair may well have.
void refuse_to_replace_foreign(const std::filesystem::path& path) {
  if (std::error_code absent; std::filesystem::is_regular_file(path, absent) &&
                              read_file(path).find(stencil::export_mark) == std::string::npos) {
    throw InputError(fmt::format(
        "-o: {} exists, and this command did not write it; name another folder", path.string()));
  }
}

class Compile final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "compile",
            .summary = "Show a stencil's footprints and space, and export its OpenCL and T1 file",
            .example = "portune compile smooth.imcl --size 4096x4096 -o exported"};
  }

  void declare(Arguments& arguments) override {
    declare_problem(arguments, m_problem).here("only a stencil will do");
    declare_set(arguments, m_pins);
    declare_output(arguments, "FOLDER", m_folder,
                   "NAME.cl, NAME.json and the data that verifies them");
    declare_json(arguments, m_json);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const ProblemBundle bundle = worker::gather_problem(m_problem);
    if (bundle.source.empty()) {
      throw InputError(m_problem.name + ": holds no stencil; give a .imcl file or a built-in one");
    }
    worker::PluginSetup setup(bundle, Language::opencl);
    stencil::Instance instance = stencil::instantiate(setup);
    print_notes(instance.notes);
    if (m_folder) {
      lift_image_directives(instance);
    }
    const stencil::StencilWorkload workload(std::move(instance));
    Compilation compilation{workload, workload.kernel().parameters};
    orchestrator::apply_pins(m_pins, compilation.parameters);
    if (m_folder) {
      stencil::T1Export exported = export_t1(workload, compilation.parameters);
      compilation.parameters = exported.parameters;
      compilation.files = write(*m_folder, std::move(exported), bundle);
    }
    fmt::print("{}", m_json ? compilation_json(compilation) : compilation_text(compilation));
    return Exit::done;
  }

 private:
  static void lift_image_directives(stencil::Instance& instance) {
    for (stencil::StencilArgument& argument : instance.stencil.arguments) {
      if (std::exchange(argument.memory.image, false)) {
        print_note(
            fmt::format("a T1 file cannot pass an OpenCL image, so image_mem({}) is left out",
                        instance.stencil.variable(argument).name));
      }
    }
  }

  /// Returns the paths.
  static std::vector<std::string> write(const std::filesystem::path& folder,
                                        stencil::T1Export exported, const ProblemBundle& bundle) {
    print_notes(exported.notes);
    refuse_to_replace_foreign(folder / exported.kernel.name);
    refuse_to_replace_foreign(folder / exported.problem.name);
    make_output_folder(folder, "-o");
    std::vector<stencil::ExportedFile> files = std::move(exported.data);
    files.insert(files.end(), {exported.kernel, exported.problem});
    const std::vector<std::string> inputs = paths_in(bundle);
    std::vector<std::string> paths;
    for (const stencil::ExportedFile& file : files) {
      check_output(paths.emplace_back(folder / file.name), inputs);
    }
    for (const stencil::ExportedFile& file : files) {
      write_output(folder / file.name, inputs, [&](const Write& put) { put(file.contents); });
    }
    return paths;
  }

  worker::ProblemRequest m_problem;
  std::optional<std::string> m_folder;
  std::vector<std::string> m_pins;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> compile_command() { return std::make_unique<Compile>(); }

}  // namespace portune::cli
