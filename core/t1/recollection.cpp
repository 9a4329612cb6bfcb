#include "core/t1/recollection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/language.hpp"
#include "core/program/specification.hpp"
#include "core/sizes/sizes.hpp"
#include "core/sizes/variants.hpp"
#include "core/t1/kernel.hpp"
#include "core/t1/launches.hpp"
#include "core/t1/parameters.hpp"
#include "core/value.hpp"

namespace portune::t1 {
namespace {

/// The problem is named after it, as its kernel often is.
std::optional<std::string> description_path(const ProblemRecord& problem,
                                            const SessionRecord& session) {
  for (const auto& [path, text] : session.files) {
    const std::size_t start = text.find_first_not_of(" \t\r\n");
    if (std::filesystem::path(path).stem() == family_name(problem) && start != std::string::npos &&
        text[start] == '{') {
      return path;
    }
  }
  return std::nullopt;
}

/// `values` are those of a parameter that is no string.
std::string list_expression(const Node& values) {
  if (values.is_text()) {
    return values.text();
  }
  std::vector<std::string> items;
  for (const Node& item : values.items()) {
    items.push_back(fmt::format("({})", to_text(item.value())));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::vector<std::string> value_conditions_of(const Node& root, const Recollection& known) {
  const Scope sizes{.variables = known.space.size_names, .constants = known.space.constants};
  std::vector<std::string> conditions;
  for (const Node& parameter : root.at("ConfigurationSpace").at("TuningParameters").items()) {
    const Node values = parameter.at("Values");
    const auto is_formula = [](const Node& node) { return node.is_text(); };
    if (parameter.at("Type").text() == "string" ||
        std::ranges::none_of(values.items_or_self(), is_formula)) {
      continue;
    }
    if (const std::string list = list_expression(values);
        !Expression(list, sizes).variables_used().empty()) {
      conditions.push_back(fmt::format("{} in ({})", parameter.at("Name").text(), list));
    }
  }
  return conditions;
}

}  // namespace

std::optional<Recollection> recollect(const ProblemRecord& problem, const SessionRecord& session) {
  const std::optional<std::string> path = description_path(problem, session);
  if (!path) {
    return std::nullopt;
  }
  const ProblemBundle bundle{.path = *path, .files = session.files};
  Files files = Files::within(bundle);
  const Node root = files.description();
  std::vector<std::string> size_requests = requests_for(variant_in(problem.identity));
  if (!problem.sizes.empty()) {
    size_requests.push_back(assignments_of(problem.sizes));
  }
  Notes unheard;
  Recollection known{.space = read_sized_space(root, size_requests, unheard).space};
  known.value_conditions = value_conditions_of(root, known);
  if (program::is_program(root)) {
    return known;
  }
  for (const Node& launch : launch_keys(root.at("KernelSpecification"))) {
    OptionsByLanguage& options = known.launch_options.emplace_back();
    for (const Source& source : read_sources(launch)) {
      const Kernel kernel(source, known.space.parameters, files, unheard);
      options[to_text(source.language)] =
          fmt::format("{}", fmt::join(kernel.standalone_options(), " "));
    }
  }
  return known;
}

}  // namespace portune::t1
