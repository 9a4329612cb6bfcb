#include "core/program/specification.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/program/keys.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/digest.hpp"
#include "core/t1/parameters.hpp"
#include "core/value.hpp"

namespace portune::program {
namespace {

t1::Node program_section(const t1::Node& root) {
  t1::Node section = root.at("Program");
  std::vector<std::string> keys = recipe_keys();
  std::ranges::move(output_keys(), std::back_inserter(keys));
  keys.insert(keys.end(), {"Reference", "Device", "Tools", "Name"});
  reject_other_keys(section, keys);
  // In the wrong object, these would be passed over in silence.
  for (const char* key : {"Check", "Reference", "Time", "Counters", "Environment", "Build"}) {
    if (const std::optional<t1::Node> misplaced = root.find(key)) {
      misplaced->fail("this key belongs in Program");
    }
  }
  return section;
}

/// Else a run that writes nothing would find its output there already.
void require_fresh_outputs(const Specification& program) {
  const auto require_fresh = [&](const t1::Place& place, const std::string& output) {
    if (program.recipe.has_file(output) ||
        (program.reference && program.reference->has_file(output))) {
      place.fail(
          fmt::format("'{}' is one of the problem's own files, so no run need write it; "
                      "give the output another name",
                      output));
    }
  };
  for (const OutputCheck& check : program.outputs.checks) {
    require_fresh(check.place, check.output);
  }
  for (const Reading* reading : program.outputs.readings()) {
    require_fresh(reading->place, reading->output);
  }
}

std::vector<Tool> read_tools(const t1::Node& section, const Specification& program,
                             t1::Files& files) {
  std::vector<Tool> named = program.recipe.tools();
  if (program.reference) {
    std::ranges::copy(program.reference->tools(), std::back_inserter(named));
  }
  for (const t1::Node& name : all_of_key(section, "Tools")) {
    if (!names_tool(name.text())) {
      name.fail("expected a name on PATH, or an absolute path");
    }
    named.push_back({name.text(), name.place()});
  }
  std::vector<Tool> tools;
  for (Tool& tool : named) {
    if (std::ranges::count(tools, tool.name, &Tool::name) == 0) {
      tool.digest = files.fact("tool " + tool.name, [&] { return digest_here(tool); });
      tools.push_back(std::move(tool));
    }
  }
  return tools;
}

Specification read_program(const t1::Node& section, const SpaceDefinition& space,
                           t1::Files& files) {
  const Scope constants{.constants = space.constants};
  Recipe recipe(section, t1::scope_of(space), files);
  Outputs outputs = read_outputs(section, constants, files);
  Specification program{.recipe = std::move(recipe), .outputs = std::move(outputs)};
  if (const std::optional<t1::Node> reference = section.find("Reference")) {
    if (reference->is_text()) {
      reference->fail("expected commands; a file with the right output belongs in a Check");
    }
    reject_other_keys(*reference, recipe_keys());
    if (std::ranges::all_of(program.outputs.checks,
                            [](const OutputCheck& check) { return check.reference.has_value(); })) {
      reference->fail("no Check is left for it to serve");
    }
    program.reference.emplace(*reference, constants, files, program.recipe.plain_files());
  }
  require_fresh_outputs(program);
  program.tools = read_tools(section, program, files);
  return program;
}

Identity program_identity(const Specification& program, const ProblemDescription& description) {
  std::string constants;
  for (const auto& [name, value] : description.space.constants) {
    if (!description.sizes.contains(name)) {
      constants += fmt::format("{}={}\n", name, to_text(value));
    }
  }
  Identity identity = {{"templates", program.recipe.templates_digest()},
                       {"files", program.recipe.files_digest()},
                       {"files of this size", program.recipe.sized_files_digest()},
                       {"commands", program.recipe.commands_digest()},
                       {"patterns and checks", program.outputs.digest},
                       {"constants", digest(constants)},
                       {"sizes", assignments_of(description.sizes)}};
  if (const std::optional<Recipe>& reference = program.reference) {
    identity["reference"] = digest(reference->templates_digest() + reference->files_digest() +
                                   reference->sized_files_digest() + reference->commands_digest());
  }
  for (const Tool& tool : program.tools) {
    identity["tool " + tool.name] = tool.digest;
  }
  return identity;
}

void bind_parameters(const t1::Node& section, const Recipe& recipe,
                     ProblemDescription& description) {
  const std::set<std::size_t> built_in = recipe.build_parameters();
  const std::set<std::size_t> used = recipe.parameters();
  for (std::size_t i = 0; Parameter & parameter : description.space.parameters) {
    parameter.binding = built_in.contains(i) ? Binding::build : Binding::launch;
    if (!used.contains(i++) && parameter.values.size() > 1) {
      description.notes.push_back(section.place().locate(
          fmt::format("no template, command or variable holds @{{{}}}, so the program never "
                      "sees that parameter",
                      parameter.name)));
    }
  }
}

}  // namespace

bool is_program(const t1::Node& root) {
  // A kernel's file may have keys of its own.
  return !root.find("KernelSpecification") && root.find("Program");
}

void describe(const t1::Node& root, t1::Files& files, ProblemDescription& description) {
  const t1::Node section = program_section(root);
  const Specification program = read_program(section, description.space, files);
  if (const std::optional<t1::Node> name = section.find("Name")) {
    if (!inner_path(name->text())) {
      name->fail("expected a name such as 'solver' or 'suite/solver'");
    }
    description.name = name->text();
  }
  ProgramOutline& outline = description.program.emplace();
  if (const std::optional<t1::Node> device = section.find("Device")) {
    using enum ProgramTarget;
    outline.target = device->choice<ProgramTarget>({{"CPU", cpu}, {"CUDA", cuda}, {"HIP", hip}});
  }
  for (const CounterReading& counter : program.outputs.counters) {
    outline.counters.push_back(counter.name);
  }
  for (const OutputCheck& check : program.outputs.checks) {
    if (!check.reference && !program.reference) {
      description.outputs_without_reference.push_back(check.output);
    }
  }
  description.compares_outputs = !program.outputs.checks.empty();
  if (!description.compares_outputs) {
    description.notes.push_back(section.place().locate(
        "no output is checked, so only its exit status can show that a configuration is wrong"));
  }
  bind_parameters(section, program.recipe, description);
  description.identity = program_identity(program, description);
}

Specification load(const ProblemBundle& bundle) {
  t1::Files files = t1::Files::within(bundle);
  const t1::Node root = files.description();
  t1::Notes unheard;
  const SpaceDefinition space = t1::read_sized_space(root, bundle.size_requests, unheard).space;
  files.name_data_by(space.constants);
  return read_program(program_section(root), space, files);
}

}  // namespace portune::program
