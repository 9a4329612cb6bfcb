#include <fmt/format.h>

#include <array>

#include "cli/reference/reference.hpp"

namespace portune::cli {
namespace {

struct Term {
  std::string_view name;
  std::string_view meaning;
};

constexpr std::string_view manual_description =
    "portune tunes OpenCL and CUDA kernels, stencils and whole programs. It verifies each "
    "configuration, survives those that crash or hang, and keeps its results in HDF5. From those "
    "it "
    "predicts other devices, and splits one job among them. Under mpirun(1) it uses the devices of "
    "all ranks, and alone those of its host. Results go to standard output, and progress and "
    "warnings to standard error. A problem's code gets run with your rights.";

constexpr auto manual_statuses = std::to_array<Term>({
    {"0", "Done."},
    {"1", "There is no valid result, or there is a regression."},
    {"2", "The command line or an input is at fault."},
    {"3", "The system failed, as when a disk is full."},
    {"128+N", "Signal N stopped it. The same tune or bench command resumes."},
});

constexpr auto manual_variables = std::to_array<Term>({
    {"CUDA_CACHE_PATH, POCL_CACHE_DIR",
     "Where NVIDIA's driver and PoCL keep their builds, in place of the job's scratch folder."},
    {"CUDA_HOME, CUDA_PATH",
     "Where NVRTC, CUPTI and CUDA's headers are sought, before /usr/local/cuda."},
    {"CUDA_VISIBLE_DEVICES, HIP_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES, ZE_AFFINITY_MASK",
     "The cards that a rank sees."},
    {"OCL_ICD_FILENAMES", "OpenCL drivers to load, for loaders that read it."},
    {"OMPI_COMM_WORLD_RANK, PMIX_RANK, PMI_RANK",
     "Set by a launcher. Without any of them, MPI is not started."},
    {"PATH", "Where oclgrind and a program's compilers are sought."},
    {"POCL_KERNEL_CACHE", "If it is 0, POCL_CACHE_DIR is ignored."},
    {"ROCM_PATH", "Where HIP's runtime is sought, in place of /opt/rocm."},
    {"TERM", "If it is dumb, progress is not redrawn in place."},
    {"TMPDIR", "Where scratch folders are made, in place of /tmp."},
    {"XDG_CACHE_HOME, HOME", "Where probes are kept."},
});

constexpr auto manual_files = std::to_array<Term>({
    {"RUN.h5", "Results, as plain HDF5 columns. The file is whole at all times."},
    {"RUN.h5.journal",
     "The newest results of a run that has not ended. Keep it with RUN.h5: commands read both."},
    {"RUN.h5.kept/",
     "The source, options and build log of a configuration that --set singled out."},
    {"$XDG_CACHE_HOME/portune/probes/",
     "What devices --probe measured, by default under ~/.cache. It may be deleted."},
    {"$TMPDIR/portune-*/", "A job's scratch space. The next job removes what a killed one left."},
    {"PREFIX/lib/portune/",
     "The executor and the built-in workloads. PREFIX/bin holds the program, and the package's "
     "PREFIX is /usr."},
    {"PREFIX/share/doc/portune/", "The guides, which docs/README.md lists, and the examples."},
});

/// Escaped so that it reads, and can be pasted, as it is. It may begin a line.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      case '~':
        escaped += "\\(ti";
        break;
      case '\n':
        escaped += ' ';
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string roff_bold(std::string_view text) { return fmt::format("\\fB{}\\fR", roff(text)); }

std::string roff_value(const ArgumentUsage& argument) {
  return argument.placeholder.empty() ? ""
                                      : fmt::format("\\fI{}\\fR{}", roff(argument.placeholder),
                                                    argument.repeats ? "..." : "");
}

std::string roff_item(std::string_view tag, std::string_view text) {
  return fmt::format(".TP\n{}\n{}\n", tag, roff(text));
}

std::string roff_section(std::string_view title, std::span<const Term> terms) {
  std::string section = fmt::format(".SH {}\n", title);
  for (const auto& [name, meaning] : terms) {
    section += roff_item(roff_bold(name), meaning);
  }
  return section;
}

std::string roff_option(const ArgumentUsage& option) {
  const std::string flags = roff_bold(fmt::to_string(fmt::join(option.flags, ", ")));
  return roff_item(option.placeholder.empty() ? flags : flags + ' ' + roff_value(option),
                   option.help);
}

std::string roff_example(const Usage& usage) {
  return fmt::format(".PP\nExample:\n.RS\n{}\n.RE\n", roff(usage.example));
}

std::string roff_command(const Usage& command) {
  std::string synopsis = roff_bold("portune " + command.name) + " [\\fIOPTION\\fR]...";
  std::string items;
  for (const ArgumentUsage& positional : command.positionals) {
    synopsis += ' ' + roff_value(positional);
    items += roff_item(roff_value(positional), positional.help);
  }
  for (const ArgumentUsage& option : command.options) {
    items += option.flags.back() == "--help" ? "" : roff_option(option);
  }
  return fmt::format(".SS {}\n{}\n.PP\n{}.\n{}{}", command.name, synopsis, roff(command.summary),
                     items, roff_example(command));
}

}  // namespace

std::string manual_page(const Usage& program) {
  std::string page = fmt::format(R"(.TH PORTUNE 1 "" "portune {}" "User Commands"
.nh
.ad l
.SH NAME
portune \- find the fastest correct configuration of a kernel on every device
.SH SYNOPSIS
[\fBmpirun\fR ...] \fBportune\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIARGUMENT\fR]...
.SH DESCRIPTION
{}
{}.SH OPTIONS
Each command takes \fB\-\-help\fR too. An option whose value ends in ... may be given many times.
)",
                                 PORTUNE_VERSION, roff(manual_description), roff_example(program));
  for (const ArgumentUsage& option : program.options) {
    page += roff_option(option);
  }
  page += ".SH COMMANDS\n";
  for (const Usage& command : program.commands) {
    page += roff_command(command);
  }
  return page + roff_section("EXIT STATUS", manual_statuses) +
         roff_section("ENVIRONMENT", manual_variables) + roff_section("FILES", manual_files) +
         ".SH SEE ALSO\n.BR mpirun (1),\n.BR h5dump (1)\n";
}

}  // namespace portune::cli
