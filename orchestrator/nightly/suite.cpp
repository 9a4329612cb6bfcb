#include "orchestrator/nightly/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"
#include "core/t1/node.hpp"
#include "worker/host/installation.hpp"

namespace portune::orchestrator {
namespace {

namespace fs = std::filesystem;
using t1::Node;

/// A folder that has this file is the suite that it describes.
constexpr const char* manifest_name = "suite.json";

void reject_unknown_keys(const Node& object, std::vector<std::string> known) {
  known.insert(known.end(), {"size", "also_at", "budget", "threshold"});
  for (const auto& [key, node] : object.members()) {
    if (std::ranges::count(known, key) == 0) {
      const std::string advice = suggestion(key, known);
      node.fail("unknown key" + (advice.empty()
                                     ? fmt::format("; the keys are {}", fmt::join(known, ", "))
                                     : advice));
    }
  }
}

std::string text_or_number(const Node& node) {
  return node.is_number() ? node.json_text() : node.text();
}

std::vector<std::string> sizes_at(const std::optional<Node>& node) {
  std::vector<std::string> sizes;
  if (node) {
    std::ranges::transform(node->items_or_self(), std::back_inserter(sizes), text_or_number);
  }
  return sizes;
}

SuiteSettings read_settings(const Node& object) {
  SuiteSettings settings{sizes_at(object.find("size")), sizes_at(object.find("also_at"))};
  if (const std::optional<Node> budget = object.find("budget")) {
    settings.budget = parse_number<std::uint64_t>(budget->json_text());
    if (settings.budget.value_or(0) == 0) {
      budget->fail(fmt::format("{} is not a whole number of 1 or more", budget->json_text()));
    }
  }
  if (const std::optional<Node> threshold = object.find("threshold")) {
    const std::string text = text_or_number(*threshold);
    try {
      settings.threshold = parse_threshold(text);
    } catch (const InputError& error) {
      threshold->fail(error.what());
    }
  }
  return settings;
}

/// Paths in a manifest start from its folder.
std::string path_at(const Node& node) {
  if (node.text().empty()) {
    node.fail("is empty");
  }
  return (fs::path(node.place().file).parent_path() / node.text()).lexically_normal();
}

std::string problem_at(const Node& node) {
  const std::string path = path_at(node);
  return fs::path(path).has_extension() ? path : node.text();
}

SuiteEntry read_entry(const Node& node) {
  if (node.is_text()) {
    return {.problem = problem_at(node)};
  }
  reject_unknown_keys(node, {"problem", "name", "inputs", "arguments"});
  SuiteEntry entry{.problem = problem_at(node.at("problem")), .settings = read_settings(node)};
  if (const std::optional<Node> name = node.find("name")) {
    entry.name = name->text();
    if (name->text().empty()) {
      name->fail("is empty");
    }
  }
  if (const std::optional<Node> inputs = node.find("inputs")) {
    for (const auto& [input, path] : inputs->members()) {
      entry.inputs.push_back(input + '=' + path_at(path));
    }
  }
  if (const std::optional<Node> arguments = node.find("arguments")) {
    for (const auto& [argument, value] : arguments->members()) {
      entry.arguments.push_back(argument + '=' +
                                (value.is_text() ? value.text() : value.json_text()));
    }
  }
  return entry;
}

Suite read_manifest(const fs::path& file) {
  const auto refusal = [&] {
    return InputError(file.string() +
                      ": this is not a manifest; give a folder of problems, or list them as in "
                      "{\"problems\": [\"blur.json\"]}");
  };
  if (const fs::path extension = file.extension();
      extension == ".h5" || extension == ".imcl" || extension == ".so") {
    throw refusal();
  }
  const Node root = Node::parse(read_file(file), file);
  if (root.find("ConfigurationSpace")) {
    throw refusal();
  }
  const Node problems = root.at("problems");
  reject_unknown_keys(root, {"problems", "baseline", "training"});
  const SuiteSettings common = read_settings(root);
  Suite suite;
  std::set<std::string> names;
  for (const Node& node : problems.items()) {
    SuiteEntry& entry = suite.entries.emplace_back(read_entry(node));
    entry.settings = entry.settings.over(common);
    if (const std::string name = entry.name.value_or(entry.problem); !names.insert(name).second) {
      node.fail(fmt::format("'{}' is listed twice; give each its own \"name\"", name));
    }
  }
  if (suite.entries.empty()) {
    problems.fail("is empty");
  }
  if (const std::optional<Node> baseline = root.find("baseline")) {
    suite.pinned_baseline = path_at(*baseline);
  }
  if (const std::optional<Node> training = root.find("training")) {
    if (!training->is_flag()) {
      training->fail(fmt::format("{} is neither true nor false", training->json_text()));
    }
    suite.is_training = training->json_text() == "true";
  }
  return suite;
}

Suite read_folder(const fs::path& folder) {
  std::set<fs::path> problems;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    for (const char* extension : {".json", ".so", worker::stencil_extension}) {
      const fs::path file = fs::is_directory(path) ? path / (path.filename() += extension) : path;
      if (file.extension() == extension && fs::exists(file) &&
          !path.filename().string().starts_with('.')) {
        problems.insert(file);
      }
    }
  }
  if (problems.empty()) {
    throw InputError(fmt::format("{}: holds no {}, and no .json, .imcl or .so problem",
                                 folder.string(), manifest_name));
  }
  Suite suite;
  for (const fs::path& problem : problems) {
    suite.entries.push_back({.problem = problem});
  }
  return suite;
}

}  // namespace

SuiteSettings SuiteSettings::over(const SuiteSettings& fallback) const {
  return {sizes.empty() ? fallback.sizes : sizes, also_at.empty() ? fallback.also_at : also_at,
          budget ? budget : fallback.budget, threshold ? threshold : fallback.threshold};
}

Suite read_suite(const std::string& name) {
  Suite built_in;
  std::set<std::string> suites;
  for (const auto& [workload, library] : worker::built_in_workloads()) {
    const std::string suite = fs::path(workload).parent_path();
    suites.insert(suite);
    if (suite == name) {
      built_in.entries.push_back({.problem = workload});
    }
  }
  if (!built_in.entries.empty()) {
    return built_in;
  }
  for (auto [suite, generator] : worker::built_in_generators()) {
    suites.insert(suite);
    if (suite == name) {
      return read_manifest(generator.replace_extension(".json"));
    }
  }
  std::error_code unreachable;
  if (fs::is_directory(name, unreachable)) {
    const fs::path manifest = fs::path(name) / manifest_name;
    return fs::exists(manifest) ? read_manifest(manifest) : read_folder(name);
  }
  if (fs::is_regular_file(name, unreachable)) {
    return read_manifest(name);
  }
  throw InputError(fmt::format("{}: neither a folder, a manifest nor a built-in suite ({})", name,
                               fmt::join(suites, ", ")));
}

double parse_threshold(std::string_view text) {
  const bool is_percentage = text.ends_with('%');
  const double number =
      parse_number<double>(text.substr(0, text.size() - (is_percentage ? 1 : 0))).value_or(0);
  // A bare 5 is far more likely to mean 5% than 500%.
  if (!std::isfinite(number) || number <= 0 || (!is_percentage && number >= 1)) {
    throw InputError(fmt::format(
        "'{}' is neither a positive percentage, such as 5%, nor a fraction between 0 and 1", text));
  }
  return is_percentage ? number / 100 : number;
}

}  // namespace portune::orchestrator
