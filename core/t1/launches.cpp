#include "core/t1/launches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/t1/parameters.hpp"
#include "core/t1/source_text.hpp"
#include "core/t1/sources.hpp"

namespace portune::t1 {
namespace {

constexpr std::size_t max_launches = 64;

/// Positions among the parameters.
using ParameterSet = std::set<std::size_t>;

/// The parameters that a launch has to do with.
struct Ties {
  /// Those that decide what its kernel is, and whether it runs.
  ParameterSet shaping;
  /// Those that its other expressions read.
  ParameterSet sizing;
};

Node with_inherited_keys(const Node& launch, const Node& specification) {
  std::vector<std::string> inherited = {
      "KernelName", "KernelTypeNames", "KernelFile", "CompilerOptions", "OtherLanguages",
      "GlobalSize", "GlobalSizeType",  "LocalSize",  "GridDivX",        "GridDivY",
      "GridDivZ",   "SharedMemory",    "Language",   "ProblemSize"};
  std::vector<std::string> known = inherited;
  known.insert(known.end(), {"Name", "Parameters", "Arguments", "If", "Repeat", "Swap"});
  launch.reject_misspelt_keys(known);
  if (const std::optional<Node> misplaced = launch.find("ReferenceArguments")) {
    misplaced->fail("this key belongs in KernelSpecification");
  }
  if (launch.find("GlobalSize")) {
    // It would win over the launch's own size.
    std::erase(inherited, "ProblemSize");
  }
  return launch.inheriting(specification, std::move(inherited));
}

std::string read_launch_name(const Node& launch, Words& taken) {
  const std::optional<Node> own = launch.find("Name");
  const Node name = own ? *own : launch.at("KernelName");
  if (!is_identifier(name.text())) {
    name.fail(fmt::format("'{}' cannot name a launch; give it a Name of letters, digits and '_'",
                          name.text()));
  }
  if (!taken.insert(name.text()).second) {
    launch.fail(fmt::format("an earlier launch is also named '{}'; give each a Name of its own",
                            name.text()));
  }
  return name.text();
}

ParameterSet read_scope(const Node& launch, const Scope& scope) {
  const std::vector<std::string>& names = scope.variables;
  ParameterSet listed;
  for (const Node& item : launch.items_of("Parameters")) {
    if (is_defining(item.text(), scope)) {
      continue;
    }
    const auto name = std::ranges::find(names, item.text());
    if (name == names.end()) {
      item.fail(
          fmt::format("no parameter is named '{}'{}", item.text(), suggestion(item.text(), names)));
    }
    listed.insert(static_cast<std::size_t>(name - names.begin()));
  }
  return listed;
}

void add_read_by(const std::optional<Formula>& formula, ParameterSet& parameters) {
  if (formula) {
    parameters.insert(formula->variables_used().begin(), formula->variables_used().end());
  }
}

void add_named_in(std::string_view code, std::span<const Parameter> all, ParameterSet& named) {
  for (const std::string& word : words_in(code)) {
    const auto parameter = std::ranges::find(all, word, &Parameter::name);
    if (parameter == all.end() ||
        !named.insert(static_cast<std::size_t>(parameter - all.begin())).second) {
      continue;
    }
    // A string value is code too.
    for (const Value& value : parameter->values) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        add_named_in(*text, all, named);
      }
    }
  }
}

std::optional<Formula> formula_at(const std::optional<Node>& node, const Scope& scope) {
  return node ? std::optional(Formula(*node, scope)) : std::nullopt;
}

/// Of an entry of the specification's `Arguments`: what may vary with the configuration.
std::optional<Node> varying_part(const Node& argument) {
  const std::string& memory = argument.at("MemoryType").text();
  if (memory == "Local") {
    return argument.find("Size");
  }
  return memory == "Scalar" ? argument.find("FillValue") : std::nullopt;
}

Ties ties_of(const LaunchEntry& launch, const Node& specification, const Scope& scope,
             std::span<const Parameter> parameters) {
  Ties ties{.shaping = launch.geometry.parameters_of_group_size(),
            .sizing = launch.geometry.parameters_of_groups()};
  add_read_by(launch.condition, ties.shaping);
  add_read_by(launch.repeats, ties.sizing);

  ParameterSet in_code;
  for (const std::size_t listed : read_scope(launch.keys, scope)) {
    add_named_in(parameters[listed].name, parameters, in_code);
  }
  for (const Source& source : read_sources(launch.keys)) {
    for (const std::optional<Node>& code :
         {source.find_shared("KernelName"), source.keys.find("KernelTypeNames"),
          source.keys.find("CompilerOptions")}) {
      add_named_in(code ? code->json_text() : "", parameters, in_code);
    }
    add_read_by(formula_at(source.find_shared("SharedMemory"), scope), ties.sizing);
  }
  ties.shaping.merge(in_code);

  Words passed;
  for (const Node& name : launch.keys.at("Arguments").items()) {
    passed.insert(name.text());
  }
  for (const Node& argument : specification.items_of("Arguments")) {
    if (passed.contains(argument.at("Name").text())) {
      add_read_by(formula_at(varying_part(argument), scope), ties.sizing);
    }
  }
  return ties;
}

/// A parameter that no launch lists belongs to all.
ParameterSet unscoped_among(std::span<const LaunchEntry> launches, const Scope& scope) {
  ParameterSet listed;
  for (const LaunchEntry& launch : launches) {
    listed.merge(naming(launch.stage, [&] { return read_scope(launch.keys, scope); }));
  }
  ParameterSet unscoped;
  for (std::size_t i = 0; i < scope.variables.size(); ++i) {
    if (!listed.contains(i)) {
      unscoped.insert(i);
    }
  }
  return unscoped;
}

void describe_stages(std::span<LaunchEntry> launches, const Node& specification, const Scope& scope,
                     SpaceDefinition& space) {
  const ParameterSet unscoped = unscoped_among(launches, scope);
  ParameterSet of_earlier;
  for (LaunchEntry& launch : launches) {
    const Ties ties = naming(
        launch.stage, [&] { return ties_of(launch, specification, scope, space.parameters); });
    for (std::size_t i = 0; i < scope.variables.size(); ++i) {
      // Only what is settled before this launch's turn can be held still while it is tuned.
      const bool sizes = ties.sizing.contains(i);
      if (ties.shaping.contains(i) || unscoped.contains(i) || (sizes && !of_earlier.contains(i))) {
        launch.stage->parameters.push_back(scope.variables[i]);
        of_earlier.insert(i);
      } else if (sizes) {
        launch.stage->inherited.push_back(scope.variables[i]);
      }
    }
    space.stages.push_back(*launch.stage);
  }
}

}  // namespace

bool is_pipeline(const Node& specification) {
  return specification.is_object() && specification.find("Launches");
}

std::vector<Node> launch_keys(const Node& specification) {
  if (!is_pipeline(specification)) {
    return {specification};
  }
  const Node list = specification.at("Launches");
  std::vector<Node> launches = list.items();
  if (launches.empty() || launches.size() > max_launches) {
    list.fail(fmt::format("expected from 1 to {} launches", max_launches));
  }
  for (Node& launch : launches) {
    launch = with_inherited_keys(launch, specification);
  }
  return launches;
}

std::vector<LaunchEntry> read_launches(const Node& specification, const Scope& scope,
                                       SpaceDefinition& space, Notes& notes) {
  const auto geometry_in = [&](const Node& keys) {
    return Geometry(keys, read_sources(keys).front().language, scope, notes);
  };
  if (!is_pipeline(specification)) {
    return {{specification, geometry_in(specification)}};
  }
  std::vector<LaunchEntry> launches;
  Words names;
  for (const Node& keys : launch_keys(specification)) {
    const PipelineStage stage{.name = read_launch_name(keys, names)};
    launches.push_back(naming(stage, [&] {
      return LaunchEntry{keys, geometry_in(keys), formula_at(keys.find("If"), scope),
                         formula_at(keys.find("Repeat"), scope), stage};
    }));
  }
  describe_stages(launches, specification, scope, space);
  return launches;
}

}  // namespace portune::t1
