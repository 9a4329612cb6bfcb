#include "core/workload/program_text.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/value.hpp"

namespace portune {
namespace {

std::string definitions(const Configuration& configuration) {
  std::string text;
  for (std::size_t i = 0; i < configuration.parameters().size(); ++i) {
    const Parameter& parameter = configuration.parameters()[i];
    if (parameter.binding == Binding::build) {
      text += fmt::format("#define {} {}\n", parameter.name, macro_text(configuration.values()[i]));
    }
  }
  return text + "#line 1\n";
}

}  // namespace

Program with_definitions(Program program, const Configuration& configuration) {
  if (std::exchange(program.define_parameters, false)) {
    program.source.insert(0, definitions(configuration));
  }
  return program;
}

std::vector<Program> final_programs(const Workload& workload, const Configuration& configuration) {
  std::vector<Program> programs = workload.programs(configuration);
  for (Program& program : programs) {
    program = with_definitions(std::move(program), configuration);
  }
  return programs;
}

}  // namespace portune
