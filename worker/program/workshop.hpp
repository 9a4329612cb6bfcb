// One program on one device: what both of a child process's roles work with.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/program/specification.hpp"
#include "worker/executor/build_shelf.hpp"
#include "worker/program/command_runner.hpp"

namespace portune::worker {

/// All that it takes to run one configuration.
struct BuiltRecipe {
  const program::Recipe* recipe = nullptr;
  std::map<std::string, std::string> sources;
  Binaries products;
  program::Command run;
};

/// What one run left.
struct ProgramRun {
  CommandResult result;
  /// The streams, and those of the files to be read or checked that it wrote.
  std::map<std::string, std::string> outputs;
};

class Workshop {
 public:
  /// The bundle and the runner must outlive it. Throws InputError if this host lacks a tool.
  Workshop(const ProblemBundle& bundle, const request::Open& opening, const CommandRunner& runner,
           Pulse pulse);

  [[nodiscard]] const program::Specification& specification() const { return m_specification; }
  [[nodiscard]] const MeasuringSettings& settings() const { return m_settings; }
  /// For the user.
  [[nodiscard]] const std::vector<std::string>& notes() const { return m_notes; }

  /// A compiler's work.
  [[nodiscard]] Reply serve(const request::Compile& request) const;

  /// Builds it, unless a compiler has. Throws ConfigurationFailure.
  [[nodiscard]] BuiltRecipe prepare(const program::Recipe& recipe,
                                    const Candidate& candidate) const;
  [[nodiscard]] ProgramRun run(const BuiltRecipe& built, Seconds limit) const;

 private:
  [[nodiscard]] reply::Built find_or_make(const program::Recipe& recipe,
                                          const program::Build& build, std::string& log) const;
  [[nodiscard]] Binaries make(const program::Recipe& recipe, const program::Build& build,
                              std::string& log) const;

  program::Specification m_specification;
  const CommandRunner& m_runner;
  Pulse m_pulse;
  MeasuringSettings m_settings;
  bool m_is_compiler;
  std::filesystem::path m_scratch;
  /// What gives a run its device.
  program::Variables m_device_variables;
  std::optional<BuildShelf> m_shelf;
  std::vector<std::string> m_notes;
};

/// For a run that did not succeed.
[[nodiscard]] std::string reason_for(const BuiltRecipe& built, const ProgramRun& run);

}  // namespace portune::worker
