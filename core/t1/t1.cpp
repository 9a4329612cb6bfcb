#include "core/t1/t1.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "core/device.hpp"
#include "core/language.hpp"
#include "core/program/specification.hpp"
#include "core/sizes/variants.hpp"
#include "core/support/digest.hpp"
#include "core/t1/fill.hpp"
#include "core/t1/hints.hpp"
#include "core/t1/parameters.hpp"
#include "core/t1/step.hpp"

namespace portune::t1 {
namespace {

/// The problem in one language.
struct Version {
  Language language = Language::opencl;
  /// All that the file declares, as that language takes them.
  Arguments arguments;
  std::vector<Step> steps;
};

/// A NaN in every floating-point type, and -1 or the largest value in the others.
constexpr std::byte intermediate_poison{0xff};

/// Launches each step in turn.
class KernelWorkload final : public Workload {
 public:
  KernelWorkload(const ProblemDescription& description, Version version)
      : m_declaration{.name = description.name,
                      .parameters = description.space.parameters,
                      .conditions = description.space.conditions},
        m_is_pipeline(!description.space.stages.empty()),
        m_steps(std::move(version.steps)),
        m_arguments(std::move(version.arguments)) {
    std::ranges::transform(m_arguments.vectors, std::back_inserter(m_declaration.buffers),
                           &VectorArgument::buffer);
  }

  [[nodiscard]] Declaration declare() const override { return m_declaration; }

  void fill(std::span<const HostBuffer> buffers) const override {
    for (BufferId id = 0; id < m_arguments.vectors.size(); ++id) {
      const Buffer& buffer = m_declaration.buffers[id];
      if (m_is_pipeline && buffer.access == Access::write_only &&
          buffer.check.comparison == Comparison::ignore) {
        // Zeros would hide a launch that reads what no earlier one has written.
        std::ranges::fill(buffers[id].as<std::byte>(), intermediate_poison);
      } else {
        m_arguments.vectors[id].initial.write(buffers[id]);
      }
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
    std::vector<Program> programs;
    programs.reserve(m_steps.size());
    for (const Step& step : m_steps) {
      programs.push_back(step.program(configuration));
    }
    return programs;
  }

  void run(const Configuration& configuration, Position /*position*/, Queue& queue) const override {
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
      m_steps[i].run(configuration, i, queue);
    }
  }

  [[nodiscard]] std::optional<Range> checked_range(const Configuration& configuration,
                                                   BufferId id) const override {
    const std::optional<Output>& output = m_arguments.vectors.at(id).output;
    return output ? output->checked_range(configuration.values()) : std::nullopt;
  }

  /// As ArgumentCheck.
  void check_arguments(const Configuration& configuration) const {
    for (const Step& step : m_steps) {
      if (const std::optional<std::string> mismatch = step.inspect(configuration).mismatch) {
        throw ConfigurationFailure(Status::invalid, *mismatch);
      }
    }
  }

 private:
  Declaration m_declaration;
  bool m_is_pipeline;
  std::vector<Step> m_steps;
  Arguments m_arguments;
};

Node read_specification(const Node& root) {
  Node specification = root.at("KernelSpecification");
  specification.reject_misspelt_keys(
      {"Language", "KernelName", "KernelTypeNames", "KernelFile", "CompilerOptions", "GlobalSize",
       "GlobalSizeType", "LocalSize", "ProblemSize", "GridDivX", "GridDivY", "GridDivZ",
       "SharedMemory", "OtherLanguages", "Arguments", "ReferenceArguments", "Launches"});
  // In the wrong object, these would be passed over in silence.
  for (const char* key : {"ReferenceArguments", "OtherLanguages", "Launches"}) {
    if (const std::optional<Node> misplaced = root.find(key)) {
      misplaced->fail("this key belongs in KernelSpecification");
    }
  }
  return specification;
}

Scope scope_in(const Node& specification, const SpaceDefinition& space) {
  Scope scope = scope_of(space);
  add_problem_size(specification, scope);
  return scope;
}

/// `languages` are those of the first launch.
Source source_in(Language language, const LaunchEntry& launch,
                 std::span<const Language> languages) {
  const std::vector<Source> sources = read_sources(launch.keys);
  const auto source = std::ranges::find(sources, language, &Source::language);
  if (source == sources.end() || sources.size() != languages.size()) {
    launch.keys.fail("every launch must be in the same languages as the first");
  }
  return *source;
}

Version read_version(Language language, const Node& specification,
                     std::span<const LaunchEntry> launches, const Scope& scope, Files& files,
                     ProblemDescription& description) {
  const std::span<const Parameter> parameters = description.space.parameters;
  const Source declaring = is_pipeline(specification)
                               ? Source{language, specification, specification}
                               : source_in(language, launches.front(), description.languages);
  Version version{language, read_arguments(declaring, parameters, scope, files)};
  for (const LaunchEntry& launch : launches) {
    version.steps.push_back(naming(launch.stage, [&] {
      const Source source = source_in(language, launch, description.languages);
      return Step(
          launch, source,
          launch.stage ? arguments_of_launch(source, version.arguments, scope) : version.arguments,
          parameters, files, description.notes);
    }));
    naming(launch.stage, [&] {
      signature::inspect_space(
          description.space,
          [&](const Configuration& configuration) {
            return version.steps.back().inspect(configuration);
          },
          files.is_gathering(), description.notes);
    });
  }
  return version;
}

/// A parameter binds at launch only if no program in any language can see it.
void mark_launch_parameters(std::span<Parameter> parameters, std::span<const Version> versions) {
  std::set<std::size_t> seen;
  for (const Version& version : versions) {
    for (const Step& step : version.steps) {
      seen.insert(step.parameters_seen().begin(), step.parameters_seen().end());
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    parameters[i].binding = seen.contains(i) ? Binding::build : Binding::launch;
  }
}

/// A buffer that hands results on from launch to launch often differs between configurations.
void note_compared_intermediates(std::span<const LaunchEntry> launches,
                                 ProblemDescription& description) {
  Words passed;
  for (const LaunchEntry& launch : launches) {
    for (const Node& name : launch.keys.at("Arguments").items()) {
      if (!passed.insert(name.text()).second &&
          std::ranges::count(description.outputs_without_reference, name.text()) > 0) {
        description.notes.push_back(name.place().locate(fmt::format(
            "'{}' must end as it does with the default configuration; if it only carries results "
            "between launches, give it the Comparison 'Ignore'",
            name.text())));
      }
    }
  }
}

void note_idle_datasets(const Node& specification, Notes& notes) {
  for (const char* list : {"Arguments", "ReferenceArguments"}) {
    for (const Node& filled : specification.items_of(list)) {
      const std::optional<Node> dataset = filled.find("Dataset");
      if (dataset && read_fill_type(filled) != FillType::binary_hdf) {
        notes.push_back(dataset->place().locate(
            "it is ignored, since the FillType is not BinaryHDF; change that, or remove it"));
      }
    }
  }
}

void describe_outputs(const Arguments& arguments, ProblemDescription& description) {
  for (const VectorArgument& vector : arguments.vectors) {
    if (vector.output && vector.buffer.check.comparison != Comparison::ignore) {
      description.compares_outputs = true;
      if (vector.buffer.check.expected == Expected::default_configuration) {
        description.outputs_without_reference.push_back(vector.buffer.name);
      }
    }
  }
}

Identity identity_of(const Version& version) {
  Identity identity = version.steps.front().identity();
  for (const Step& step : std::span(version.steps).subspan(1)) {
    for (const auto& [part, meaning] : step.identity()) {
      identity[part] = digest(identity[part] + meaning);
    }
  }
  return identity;
}

Identity identity_of(std::span<const Version> versions,
                     const std::map<std::string, std::int64_t>& sizes) {
  std::string assignments;
  for (const auto& [name, value] : sizes) {
    assignments += fmt::format("{}={}\n", name, value);
  }
  Identity identity = identity_of(versions.front());
  identity["sizes"] = digest(assignments);
  for (const Version& other : versions.subspan(1)) {
    const Identity own = identity_of(other);
    for (const char* part :
         {"kernel source", "kernel name", "compiler options", "arguments", "launches"}) {
      if (own.contains(part)) {
        identity[to_text(other.language) + ' ' + part] = own.at(part);
      }
    }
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
  const Scope scope = scope_in(specification, description.space);
  const std::vector<LaunchEntry> launches =
      read_launches(specification, scope, description.space, notes);
  for (const Source& source : read_sources(launches.front().keys)) {
    description.languages.push_back(source.language);
  }

  std::vector<Version> versions;
  versions.reserve(description.languages.size());
  for (const Language each : description.languages) {
    versions.push_back(read_version(each, specification, launches, scope, files, description));
  }
  mark_launch_parameters(description.space.parameters, versions);
  describe_outputs(versions.front().arguments, description);
  note_idle_datasets(specification, notes);
  if (is_pipeline(specification)) {
    note_compared_intermediates(launches, description);
  }
  description.identity = identity_of(versions, description.sizes);
  name_variant(description);

  const auto chosen =
      std::ranges::find(versions, language.value_or(versions.front().language), &Version::language);
  if (chosen == versions.end()) {
    specification.fail(fmt::format("there is no {} kernel", to_text(language.value())));
  }
  auto workload = std::make_unique<KernelWorkload>(description, std::move(*chosen));
  const ArgumentCheck check = std::bind_front(&KernelWorkload::check_arguments, workload.get());
  return {std::move(description), std::move(workload), check};
}

}  // namespace

SpaceDefinition read_space(const std::filesystem::path& path,
                           const std::vector<std::string>& size_requests) {
  ProblemBundle bundle{.path = path};
  Notes unheard;
  const Node root = Files::gathering(bundle).description();
  SpaceDefinition space = read_sized_space(root, size_requests, unheard).space;
  if (const std::optional<Node> specification = root.find("KernelSpecification");
      specification && is_pipeline(*specification)) {
    std::ignore = read_launches(*specification, scope_in(*specification, space), space, unheard);
  }
  return space;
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
