#include "core/t1/t1.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/digest.hpp"
#include "core/language.hpp"
#include "core/program/specification.hpp"
#include "core/t1/arguments.hpp"
#include "core/t1/hints.hpp"
#include "core/t1/kernel.hpp"
#include "core/t1/parameters.hpp"
#include "core/variants.hpp"

namespace portune::t1 {
namespace {

/// One launch of one kernel.
class KernelWorkload final : public Workload {
 public:
  KernelWorkload(const ProblemDescription& description, Kernel kernel, Geometry geometry,
                 Arguments arguments)
      : m_declaration{.name = description.name,
                      .parameters = description.space.parameters,
                      .conditions = description.space.conditions},
        m_kernel(std::move(kernel)),
        m_geometry(std::move(geometry)),
        m_arguments(std::move(arguments)) {
    std::ranges::transform(m_arguments.vectors, std::back_inserter(m_declaration.buffers),
                           &VectorArgument::buffer);
  }

  [[nodiscard]] Declaration declare() const override { return m_declaration; }

  void fill(std::span<const HostBuffer> buffers) const override {
    for (BufferId id = 0; id < m_arguments.vectors.size(); ++id) {
      m_arguments.vectors[id].initial.write(buffers[id]);
    }
  }

  void reference(std::span<const HostBuffer> buffers) const override {
    for (BufferId id = 0; id < m_arguments.vectors.size(); ++id) {
      if (const std::optional<Output>& output = m_arguments.vectors[id].output) {
        if (const std::optional<Fill>& expected = output->reference()) {
          expected->write(buffers[id]);
        }
      }
    }
  }

  [[nodiscard]] std::vector<Program> programs(const Configuration& configuration) const override {
    return {m_kernel.program(configuration, m_geometry)};
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    queue.launch({.kernel = m_kernel.name(configuration),
                  .groups = m_geometry.groups(configuration.values()),
                  .group_size = m_geometry.group_size(configuration.values()),
                  .arguments = m_arguments.bind(configuration.values()),
                  .symbols = m_arguments.symbols});
  }

  [[nodiscard]] std::optional<Range> checked_range(const Configuration& configuration,
                                                   BufferId id) const override {
    const std::optional<Output>& output = m_arguments.vectors.at(id).output;
    return output ? output->checked_range(configuration.values()) : std::nullopt;
  }

 private:
  Declaration m_declaration;
  Kernel m_kernel;
  Geometry m_geometry;
  Arguments m_arguments;
};

Node read_specification(const Node& root) {
  Node specification = root.at("KernelSpecification");
  specification.reject_misspelt_keys(
      {"Language", "KernelName", "KernelTypeNames", "KernelFile", "CompilerOptions", "GlobalSize",
       "GlobalSizeType", "LocalSize", "ProblemSize", "GridDivX", "GridDivY", "GridDivZ",
       "SharedMemory", "OtherLanguages", "Arguments", "ReferenceArguments"});
  // In the wrong object, these would be passed over in silence.
  for (const char* key : {"ReferenceArguments", "OtherLanguages"}) {
    if (const std::optional<Node> misplaced = root.find(key)) {
      misplaced->fail("this key belongs in KernelSpecification");
    }
  }
  return specification;
}

/// The kernel in one language, with the arguments as that language takes them.
struct Version {
  Language language = Language::opencl;
  Arguments arguments;
  Kernel kernel;
};

Version read_version(const Source& source, std::span<const Parameter> parameters,
                     const Scope& scope, Files& files, Notes& notes) {
  Version version{source.language, read_arguments(source, parameters, scope, files),
                  Kernel(source, parameters, files, notes)};
  for (const Symbol& symbol : version.arguments.symbols) {
    if (is_identifier(symbol.name) && !version.kernel.may_mention(symbol.name)) {
      notes.push_back(
          source.keys.at("KernelFile")
              .place()
              .locate(fmt::format("it has no variable '{}' for the argument of that name to fill",
                                  symbol.name)));
    }
  }
  return version;
}

/// A parameter binds at launch only if no language's program can see it.
void mark_launch_parameters(std::span<Parameter> parameters, std::span<const Version> versions,
                            const Geometry& geometry) {
  std::set<std::size_t> seen;
  for (const Version& version : versions) {
    seen.merge(version.kernel.parameters_seen(parameters, geometry));
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i].binding = seen.contains(i) ? Binding::build : Binding::launch;
  }
}

void describe_outputs(const Arguments& arguments, const Node& specification,
                      ProblemDescription& description) {
  bool any_checked = false;
  for (const VectorArgument& vector : arguments.vectors) {
    if (vector.output && vector.buffer.check.comparison != Comparison::ignore) {
      any_checked = true;
      if (vector.buffer.check.expected == Expected::default_configuration) {
        description.outputs_without_reference.push_back(vector.buffer.name);
      }
    }
  }
  if (!any_checked) {
    description.notes.push_back(specification.place().locate(
        "no output is checked, so a wrong configuration cannot be told from a right one"));
  }
}

Identity identity_of(std::span<const Version> versions, const Geometry& geometry,
                     const std::map<std::string, std::int64_t>& sizes) {
  std::string assignments;
  for (const auto& [name, value] : sizes) {
    assignments += fmt::format("{}={}\n", name, value);
  }
  Identity identity = {{"launch geometry", digest(geometry.meaning())},
                       {"sizes", digest(assignments)}};
  identity.merge(versions.front().kernel.identity());
  identity.merge(versions.front().arguments.identity());
  for (const Version& other : versions.subspan(1)) {
    const std::string prefix = to_text(other.language) + ' ';
    for (const auto& [part, meaning] : other.kernel.identity()) {
      identity[prefix + part] = meaning;
    }
    identity[prefix + "arguments"] = other.arguments.identity().at("arguments");
  }
  return identity;
}

Problem read_problem(Files files, const std::vector<std::string>& size_requests,
                     std::optional<Language> language) {
  const Node root = files.description();
  ProblemDescription description{.name = std::filesystem::path(root.place().file).stem()};
  Notes& notes = description.notes;
  SizedSpace sized = read_sized_space(root, size_requests, notes);
  description.space = std::move(sized.space);
  description.sizes = std::move(sized.sizes);
  files.name_data_by(description.space.constants);
  description.hints = read_hints(root, notes);
  if (program::is_program(root)) {
    program::describe(root, files, description);
    name_variant(description);
    return {std::move(description), nullptr};
  }

  const Node specification = read_specification(root);
  const std::vector<Source> sources = read_sources(specification);
  std::vector<Parameter>& parameters = description.space.parameters;
  Scope scope = scope_of(description.space);
  add_problem_size(specification, scope);
  Geometry geometry(specification, sources.front().language, scope, notes);

  std::vector<Version> versions;
  for (const Source& source : sources) {
    description.languages.push_back(source.language);
    versions.push_back(read_version(source, parameters, scope, files, notes));
  }
  mark_launch_parameters(parameters, versions, geometry);
  describe_outputs(versions.front().arguments, specification, description);
  description.identity = identity_of(versions, geometry, description.sizes);
  name_variant(description);

  const auto chosen =
      std::ranges::find(versions, language.value_or(versions.front().language), &Version::language);
  if (chosen == versions.end()) {
    specification.fail(fmt::format("there is no {} kernel", to_text(language.value())));
  }
  auto workload = std::make_unique<KernelWorkload>(
      description, std::move(chosen->kernel), std::move(geometry), std::move(chosen->arguments));
  return {std::move(description), std::move(workload)};
}

}  // namespace

SpaceDefinition read_space(const std::filesystem::path& path,
                           const std::vector<std::string>& size_requests) {
  ProblemBundle bundle{.path = path};
  Notes unheard;
  return read_sized_space(Files::gathering(bundle).description(), size_requests, unheard).space;
}

ProblemBundle gather(const std::filesystem::path& path,
                     const std::vector<std::string>& size_requests, DatasetReader read_dataset) {
  ProblemBundle bundle{.format = ProblemFormat::t1, .path = path, .size_requests = size_requests};
  // Reading the problem is what discovers the files that it needs.
  read_problem(Files::gathering(bundle, read_dataset), size_requests, std::nullopt);
  return bundle;
}

std::vector<Parameter> defining_parameters(const std::filesystem::path& path) {
  ProblemBundle bundle{.path = path};
  return read_defining_parameters(Files::gathering(bundle).description());
}

Problem load(const ProblemBundle& bundle, std::optional<Language> language) {
  return read_problem(Files::within(bundle), bundle.size_requests, language);
}

}  // namespace portune::t1
