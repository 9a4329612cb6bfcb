// From files and commands with placeholders to what one configuration builds and runs.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "core/program/template.hpp"
#include "core/program/tools.hpp"
#include "core/t1/files.hpp"

namespace portune::program {

using Variables = std::map<std::string, std::string>;
/// By path within the working folder.
using PlainFiles = std::map<std::string, t1::DataFile>;

struct Command {
  /// There is at least one.
  std::vector<std::string> words;
  Variables environment;

  static auto fields(auto& self) { return std::tie(self.words, self.environment); }
};

struct Build {
  /// The filled templates, by path within the working folder.
  std::map<std::string, std::string> sources;
  std::vector<Command> commands;

  static auto fields(auto& self) { return std::tie(self.sources, self.commands); }
};

/// The keys that a Recipe reads.
[[nodiscard]] std::vector<std::string> recipe_keys();

/// Its errors are InputErrors that name their place.
class Recipe {
 public:
  /// It also gets those of `inherited` whose names it does not use itself.
  Recipe(const t1::Node& object, const Scope& scope, t1::Files& files,
         const PlainFiles& inherited = {});

  [[nodiscard]] Build build_for(std::span<const Value> configuration) const;
  [[nodiscard]] Command run_for(std::span<const Value> configuration) const;

  [[nodiscard]] const PlainFiles& plain_files() const { return m_plain_files; }
  [[nodiscard]] bool has_file(const std::string& path) const;
  /// The positions of those that `build_for` reads.
  [[nodiscard]] std::set<std::size_t> build_parameters() const;
  /// Those that it reads at all.
  [[nodiscard]] std::set<std::size_t> parameters() const;
  /// Those that are named outright as first words, without their digests.
  [[nodiscard]] const std::vector<Tool>& tools() const { return m_tools; }

  /// Digests of all that it was read from.
  [[nodiscard]] const std::string& templates_digest() const { return m_templates_digest; }
  [[nodiscard]] const std::string& files_digest() const { return m_files_digest; }
  /// Of the files that are named after a size, as `in_{n}.txt` is, which the above leaves out.
  [[nodiscard]] const std::string& sized_files_digest() const { return m_sized_files_digest; }
  [[nodiscard]] const std::string& commands_digest() const { return m_commands_digest; }

 private:
  struct Word {
    Template text;
    std::optional<Expression> condition;
  };
  struct CommandTemplate {
    t1::Place place;
    std::vector<Word> words;
    std::map<std::string, Template> environment;

    [[nodiscard]] Command fill(std::span<const Value> configuration) const;
    [[nodiscard]] std::set<std::size_t> variables_used() const;
  };

  void read_files(const t1::Node& object, const Scope& scope, t1::Files& files);
  /// Returns its path within the working folder.
  [[nodiscard]] std::string place_file(const t1::Node& entry) const;
  [[nodiscard]] CommandTemplate read_command(const t1::Node& list,
                                             const std::optional<t1::Node>& environment,
                                             const Scope& scope);

  std::map<std::string, Template> m_templates;
  PlainFiles m_plain_files;
  std::vector<CommandTemplate> m_build;
  CommandTemplate m_run;
  std::vector<Tool> m_tools;
  std::string m_templates_digest;
  std::string m_files_digest;
  std::string m_sized_files_digest;
  std::string m_commands_digest;
};

/// Normalised; nothing unless it names a file below the folder that it starts from.
[[nodiscard]] std::optional<std::string> inner_path(const std::string& path);

}  // namespace portune::program
