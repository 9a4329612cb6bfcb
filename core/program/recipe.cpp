#include "core/program/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/program/keys.hpp"
#include "core/support/digest.hpp"
#include "core/t1/formula.hpp"
#include "core/value.hpp"

namespace portune::program {
namespace {

constexpr std::array command_keys = {"Build", "Run", "BuildEnvironment", "Environment"};

/// An entry is a path, or an object that also renames the file.
t1::Node path_in(const t1::Node& entry) {
  if (entry.is_text()) {
    return entry;
  }
  reject_other_keys(entry, {"File", "As"});
  return entry.at("File");
}

}  // namespace

std::vector<std::string> recipe_keys() {
  std::vector<std::string> keys = {"Templates", "Files"};
  keys.insert(keys.end(), command_keys.begin(), command_keys.end());
  return keys;
}

std::optional<std::string> inner_path(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  const bool is_inside = normal.is_relative() && normal.has_filename() && normal != "." &&
                         *normal.begin() != ".." && path.find('\0') == std::string::npos;
  return is_inside ? std::optional(normal.string()) : std::nullopt;
}

Recipe::Recipe(const t1::Node& object, const Scope& scope, t1::Files& files,
               const PlainFiles& inherited) {
  read_files(object, scope, files);
  for (const auto& [path, file] : inherited) {
    if (!has_file(path)) {
      m_plain_files.emplace(path, file);
    }
  }

  if (const std::optional<t1::Node> build = object.find("Build")) {
    const std::vector<t1::Node> commands = build->items_or_self();
    const bool is_one = !commands.empty() && !commands.front().is_list();
    for (const t1::Node& command : is_one ? std::vector{*build} : commands) {
      m_build.push_back(read_command(command, object.find("BuildEnvironment"), scope));
    }
  }
  m_run = read_command(object.at("Run"), object.find("Environment"), scope);
  for (const char* key : command_keys) {
    const std::optional<t1::Node> node = object.find(key);
    m_commands_digest += (node ? node->json_text() : "") + '\n';
  }
  m_commands_digest = digest(m_commands_digest);
}

Build Recipe::build_for(std::span<const Value> configuration) const {
  Build build;
  for (const auto& [path, text] : m_templates) {
    build.sources.emplace(path, text.fill(configuration));
  }
  for (const CommandTemplate& command : m_build) {
    build.commands.push_back(command.fill(configuration));
  }
  return build;
}

Command Recipe::run_for(std::span<const Value> configuration) const {
  return m_run.fill(configuration);
}

bool Recipe::has_file(const std::string& path) const {
  return m_templates.contains(path) || m_plain_files.contains(path);
}

std::set<std::size_t> Recipe::build_parameters() const {
  std::set<std::size_t> used;
  for (const auto& [path, text] : m_templates) {
    used.merge(text.variables_used());
  }
  for (const CommandTemplate& command : m_build) {
    used.merge(command.variables_used());
  }
  return used;
}

std::set<std::size_t> Recipe::parameters() const {
  std::set<std::size_t> used = build_parameters();
  used.merge(m_run.variables_used());
  return used;
}

Command Recipe::CommandTemplate::fill(std::span<const Value> configuration) const {
  const auto filled = [&](const Template& text) {
    std::string result = text.fill(configuration);
    if (result.find('\0') != std::string::npos) {
      place.fail("a command and its variables cannot hold a NUL");
    }
    return result;
  };
  Command command;
  for (const Word& word : words) {
    if (!word.condition ||
        is_truthy(t1::located(place, [&] { return word.condition->evaluate(configuration); }))) {
      command.words.push_back(filled(word.text));
    }
  }
  if (command.words.empty()) {
    place.fail("the conditions leave no word");
  }
  for (const auto& [name, value] : environment) {
    command.environment.emplace(name, filled(value));
  }
  return command;
}

std::set<std::size_t> Recipe::CommandTemplate::variables_used() const {
  std::set<std::size_t> used;
  for (const Word& word : words) {
    used.merge(word.text.variables_used());
    if (word.condition) {
      used.insert(word.condition->variables_used().begin(), word.condition->variables_used().end());
    }
  }
  for (const auto& [name, value] : environment) {
    used.merge(value.variables_used());
  }
  return used;
}

void Recipe::read_files(const t1::Node& object, const Scope& scope, t1::Files& files) {
  for (const t1::Node& entry : all_of_key(object, "Templates")) {
    const std::string name = path_in(entry).text();
    const std::optional<t1::TextFile> file = files.find_text(name, std::array{files.home()});
    if (!file) {
      entry.fail(fmt::format("there is no file '{}'", (files.home() / name).string()));
    }
    const std::string path = place_file(entry);
    m_templates.emplace(path, Template(file->text, file->path, scope));
    m_templates_digest += fmt::format("{} {}\n", path, digest(file->text));
  }
  m_templates_digest = digest(m_templates_digest);
  for (const t1::Node& entry : all_of_key(object, "Files")) {
    const t1::DataFile file = files.data(path_in(entry));
    const std::string path = place_file(entry);
    m_plain_files.emplace(path, file);
    const bool is_sized = path_in(entry).text().find('{') != std::string::npos;
    (is_sized ? m_sized_files_digest : m_files_digest) += fmt::format("{} {}\n", path, file.digest);
  }
  m_files_digest = digest(m_files_digest);
  m_sized_files_digest = digest(m_sized_files_digest);
}

std::string Recipe::place_file(const t1::Node& entry) const {
  const std::string source = path_in(entry).text();
  std::optional<std::string> path =
      inner_path(source).value_or(std::filesystem::path(source).filename());
  if (const std::optional<t1::Node> name = entry.is_text() ? std::nullopt : entry.find("As")) {
    path = inner_path(name->text());
    if (!path) {
      name->fail("expected a relative path that stays in the working folder");
    }
  }
  if (has_file(*path)) {
    entry.fail(fmt::format("another file is already called '{}'", *path));
  }
  return *path;
}

Recipe::CommandTemplate Recipe::read_command(const t1::Node& list,
                                             const std::optional<t1::Node>& environment,
                                             const Scope& scope) {
  if (!list.is_list() || list.items().empty()) {
    list.fail(R"(no shell reads a command, so write it as a list of words: ["cc", "main.c"])");
  }
  CommandTemplate command{list.place()};
  for (const t1::Node& item : list.items()) {
    if (item.is_text() || item.is_number()) {
      command.words.push_back({Template(item, scope)});
      continue;
    }
    reject_other_keys(item, {"If", "Words"});
    const t1::Node test = item.at("If");
    const Expression condition =
        t1::located(test.place(), [&] { return Expression(test.text(), scope); });
    for (const t1::Node& word : item.at("Words").items_or_self()) {
      command.words.push_back({Template(word, scope), condition});
    }
  }
  if (const t1::Node first = list.items().front();
      first.is_text() && command.words.front().text.is_literal() && names_tool(first.text())) {
    m_tools.push_back({command.words.front().text.fill({}), first.place()});
  }
  if (environment) {
    for (const auto& [name, value] : environment->members()) {
      if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
        value.fail("this is no name for a variable");
      }
      command.environment.emplace(name, Template(value, scope));
    }
  }
  return command;
}

}  // namespace portune::program
