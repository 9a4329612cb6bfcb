#include "core/t1/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/sizes/sizes.hpp"
#include "core/sizes/variants.hpp"
#include "core/space/activity.hpp"
#include "core/t1/formula.hpp"
#include "core/t1/source_text.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

/// Of sizes and parameters together.
constexpr std::size_t max_names = 1024;
constexpr std::size_t max_presets = 64;
/// Of all parameters together, since a few bytes of `range` stand for many.
constexpr std::size_t max_values = std::size_t{1} << 22U;

enum class ValueType : std::uint8_t { integer, unsigned_integer, real, flag, text };

/// `taken` holds the names of the sizes and parameters so far, and gains this one.
std::string read_name(const Node& owner, Words& taken) {
  const Node name = owner.at("Name");
  if (!is_identifier(name.text())) {
    name.fail(fmt::format("'{}' is not an identifier of letters, digits and '_'", name.text()));
  }
  if (taken.size() == max_names) {
    owner.fail(fmt::format("past the limit of {} sizes and parameters", max_names));
  }
  if (!taken.insert(name.text()).second) {
    name.fail(fmt::format("'{}' already names a size or a parameter", name.text()));
  }
  return name.text();
}

std::int64_t read_size_value(const Node& node) {
  const std::int64_t value = Formula(node, {}).integer();
  if (value < 0) {
    node.fail("a size cannot be negative");
  }
  return value;
}

/// A preset leaves at its default each size that does not mention it.
std::vector<SizePreset> read_presets(const std::vector<Node>& nodes,
                                     const std::vector<Size>& defaults) {
  std::vector<SizePreset> presets;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::optional<Node> values = nodes[i].find("Presets");
    if (!values) {
      continue;
    }
    for (const auto& [name, value] : values->members()) {
      if (!is_identifier(name)) {
        value.fail("a preset's name must be an identifier");
      }
      auto preset = std::ranges::find(presets, name, &SizePreset::name);
      if (preset == presets.end()) {
        if (presets.size() == max_presets) {
          value.fail(fmt::format("past the limit of {} presets", max_presets));
        }
        preset = presets.insert(preset, {.name = name});
        std::ranges::transform(defaults, std::back_inserter(preset->values), &Size::value);
      }
      preset->values[i] = read_size_value(value);
    }
  }
  return presets;
}

std::vector<Size> read_sizes(const Node& root, const std::vector<std::string>& requests,
                             Words& taken) {
  const std::vector<Node> nodes = root.items_of("Sizes");
  std::vector<Size> defaults;
  for (const Node& node : nodes) {
    node.reject_misspelt_keys({"Name", "Default", "Presets"});
    defaults.push_back({read_name(node, taken), read_size_value(node.at("Default"))});
  }
  const std::vector<SizePreset> presets = read_presets(nodes, defaults);
  try {
    SizeRequests sizes(requests);
    sizes.apply(defaults, presets);
    return sizes.resolved();
  } catch (const InputError& error) {
    root.fail(error.what());
  }
}

std::map<std::string, Value> read_constants(const Node& root) {
  std::map<std::string, Value> constants;
  if (const std::optional<Node> config = root.find("BenchmarkConfig")) {
    for (const auto& [name, node] : config->members()) {
      if (node.is_number() || node.is_flag() || node.is_text()) {
        constants.emplace(name, node.value());
      }
    }
  }
  return constants;
}

std::optional<Value> coerce(const Value& value, ValueType type) {
  if (type == ValueType::text) {
    return to_text(value);
  }
  const std::optional<Number> number = to_number(value);
  if (!number || !std::isfinite(*number)) {
    return std::nullopt;
  }
  if (type == ValueType::real) {
    return static_cast<double>(*number);
  }
  if (type == ValueType::flag) {
    return *number == 0 || *number == 1 ? std::optional<Value>(*number == 1) : std::nullopt;
  }
  const std::optional<std::int64_t> integer = to_integer(*number);
  if (!integer || (type == ValueType::unsigned_integer && *integer < 0)) {
    return std::nullopt;
  }
  return *integer;
}

/// A string is itself for a string parameter, and an expression for any other.
Value read_value(const Node& node, ValueType type, const Scope& scope) {
  if (node.is_text() && type != ValueType::text) {
    return located(node.place(), [&] { return Expression(node.text(), scope).evaluate(); });
  }
  return node.value();
}

Values read_values(const Node& node, ValueType type, const Scope& scope) {
  if (node.is_text()) {
    return located(node.place(), [&] { return Expression(node.text(), scope).evaluate_list(); });
  }
  Values values;
  for (const Node& item : node.items()) {
    values.push_back(read_value(item, type, scope));
  }
  return values;
}

/// Whether a `#define` with this text leaves the lines after it alone.
bool stays_on_its_line(std::string_view text) {
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t\f\v") + 1);
  return text.find_first_of(std::string_view("\n\r\0", 3)) == std::string_view::npos &&
         text.find("/*") == std::string_view::npos && !trimmed.ends_with('\\') &&
         !trimmed.ends_with("?\?/");
}

Values read_typed_values(const Node& parameter, ValueType type, const Scope& scope) {
  const Node node = parameter.at("Values");
  Values values = read_values(node, type, scope);
  if (values.empty()) {
    node.fail("the list is empty");
  }
  for (Value& value : values) {
    std::optional<Value> coerced = coerce(value, type);
    if (!coerced) {
      node.fail(fmt::format("'{}' is not of type {}", to_text(value), parameter.at("Type").text()));
    }
    value = *std::move(coerced);
    if (type == ValueType::text && !stays_on_its_line(std::get<std::string>(value))) {
      node.fail(
          "a value becomes a #define, so it cannot hold a line break or '/*', or end in '\\'");
    }
  }
  return values;
}

std::optional<Value> read_default(const Node& node, const Values& values, ValueType type,
                                  const Scope& scope, Notes& notes) {
  const std::vector<Node> items = node.items_or_self();
  if (items.size() != 1) {
    node.fail("expected one value");
  }
  const Value written = read_value(items.front(), type, scope);
  std::optional<Value> value = coerce(written, type);
  if (value && std::ranges::find(values, *value) != values.end()) {
    return value;
  }
  notes.push_back(node.place().locate(
      fmt::format("{} is not among the values, so it is ignored", to_text(written))));
  return std::nullopt;
}

Parameter read_parameter(const Node& node, const Scope& scope, Words& taken, Notes& notes) {
  node.reject_misspelt_keys({"Name", "Type", "Values", "Default", "ActiveWhen", "Defining"});
  Parameter parameter{.name = read_name(node, taken)};
  const auto type = node.at("Type").choice<ValueType>({{"int", ValueType::integer},
                                                       {"uint", ValueType::unsigned_integer},
                                                       {"float", ValueType::real},
                                                       {"bool", ValueType::flag},
                                                       {"string", ValueType::text}});
  parameter.values = read_typed_values(node, type, scope);
  if (const std::optional<Node> default_value = node.find("Default")) {
    parameter.default_value = read_default(*default_value, parameter.values, type, scope, notes);
  }
  return parameter;
}

/// No expression can use it.
std::string hidden_name(const std::string& parameter) { return "(defining) " + parameter; }

Node space_node(const Node& root) {
  root.reject_misspelt_keys({"General", "Sizes", "BenchmarkConfig", "ConfigurationSpace", "Search",
                             "Budget", "Metrics", "Objective", "Limits", "KernelSpecification"});
  Node node = root.at("ConfigurationSpace");
  node.reject_misspelt_keys({"TuningParameters", "Conditions"});
  return node;
}

bool is_marked_defining(const Node& parameter) {
  const std::optional<Node> mark = parameter.find("Defining");
  if (mark && !mark->is_flag()) {
    mark->fail("expected true or false");
  }
  return mark && mark->number() != 0;
}

/// Their values cannot depend on a size, so every size has the same variants.
std::vector<Parameter> read_defining(const Node& root, Words& taken, Notes& notes) {
  const std::vector<Node> nodes = space_node(root).at("TuningParameters").items();
  const Scope constants{.constants = read_constants(root)};
  std::vector<Parameter> defining;
  for (const Node& node : nodes) {
    if (!is_marked_defining(node)) {
      continue;
    }
    if (const std::optional<Node> test = node.find("ActiveWhen")) {
      test->fail("a parameter that defines the problem is always active");
    }
    defining.push_back(read_parameter(node, constants, taken, notes));
    if (defining.back().values.size() > most_listed_sizes) {
      node.fail(fmt::format("past the limit of {} problems", most_listed_sizes));
    }
  }
  return defining;
}

/// Makes constants of the defining parameters, and takes the choice of their values from
/// `requests`.
void choose_variant(const Node& root, std::vector<std::string>& requests, SpaceDefinition& space,
                    Notes& notes) {
  std::map<std::string, Value> choices;
  try {
    choices = take_choices(space.defining, requests);
  } catch (const InputError& error) {
    root.fail(error.what());
  }
  for (const Parameter& parameter : space.defining) {
    const auto [choice, was_open] = choices.try_emplace(
        parameter.name, parameter.default_value.value_or(parameter.values.front()));
    space.constants[parameter.name] = choice->second;
    if (was_open && parameter.values.size() > 1) {
      notes.push_back(
          fmt::format("{0} defines the problem, and is taken as {1}; --size {0}=... chooses",
                      parameter.name, to_text(choice->second)));
    }
  }
}

Parameter as_chosen(const Node& node, const SpaceDefinition& space) {
  const std::string name = node.at("Name").text();
  const Value& value = space.constants.at(name);
  return {.name = name, .values = {value}, .default_value = value};
}

void read_activities(const Node& parameters, SpaceDefinition& space) {
  const Scope scope = scope_of(space);
  for (const Node& parameter : parameters.items()) {
    if (const std::optional<Node> test = parameter.find("ActiveWhen")) {
      located(test->place(), [&] { return Expression(test->text(), scope); });
      space.conditions.push_back(active_when(parameter.at("Name").text(), test->text()));
    }
  }
  try {
    resolve_activities(space);
  } catch (const InputError& error) {
    parameters.fail(error.what());
  }
}

std::vector<std::string> read_conditions(const Node& space, const Scope& scope) {
  // Other tools' words for conditions. To pass over them would make the space too large.
  for (const std::string_view key : {"Constraints", "Restrictions"}) {
    if (!space.items_of(key).empty()) {
      space.at(key).fail("unknown key; did you mean 'Conditions'?");
    }
  }
  std::vector<std::string> conditions;
  for (const Node& condition : space.items_of("Conditions")) {
    condition.reject_misspelt_keys({"Expression", "Parameters"});
    const Node text = condition.at("Expression");
    // Parsed here as well as in Space, which cannot say where in the file a fault lies.
    located(text.place(), [&] { return Expression(text.text(), scope); });
    conditions.push_back(text.text());
  }
  return conditions;
}

}  // namespace

SizedSpace read_sized_space(const Node& root, const std::vector<std::string>& size_requests,
                            Notes& notes) {
  const Node node = space_node(root);
  SizedSpace result{.space = {.constants = read_constants(root)}};
  SpaceDefinition& space = result.space;
  Words taken;
  space.defining = read_defining(root, taken, notes);
  std::vector<std::string> requests = size_requests;
  choose_variant(root, requests, space, notes);
  for (const Size& size : read_sizes(root, requests, taken)) {
    result.sizes[size.name] = size.value;
    space.constants[size.name] = size.value;
    space.size_names.push_back(size.name);
  }

  const Scope constants{.constants = space.constants};
  std::size_t values = 0;
  for (const Node& parameter : node.at("TuningParameters").items()) {
    space.parameters.push_back(is_marked_defining(parameter)
                                   ? as_chosen(parameter, space)
                                   : read_parameter(parameter, constants, taken, notes));
    values += space.parameters.back().values.size();
    if (values > max_values) {
      parameter.fail(fmt::format("past the limit of {} values in all lists", max_values));
    }
  }
  space.conditions = read_conditions(node, scope_of(space));
  read_activities(node.at("TuningParameters"), space);
  return result;
}

std::vector<Parameter> read_defining_parameters(const Node& root) {
  Words taken;
  Notes unheard;
  return read_defining(root, taken, unheard);
}

Scope scope_of(const SpaceDefinition& space) {
  Scope scope{.variables = names_of(space.parameters), .constants = space.constants};
  for (const Parameter& parameter : space.defining) {
    // It keeps its place among the values, but its name is to find the constant.
    std::ranges::replace(scope.variables, parameter.name, hidden_name(parameter.name));
  }
  return scope;
}

bool is_defining(const std::string& name, const Scope& scope) {
  return std::ranges::count(scope.variables, hidden_name(name)) > 0;
}

}  // namespace portune::t1
