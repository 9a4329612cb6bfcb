#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/json_text.hpp"
#include "core/space/space.hpp"
#include "orchestrator/nightly/suite.hpp"
#include "worker/host/installation.hpp"
#include "worker/problems/survey.hpp"

namespace portune::cli {
namespace {

/// By name, with the suffixes that name its variants, such as "-r2". So a generator's many
/// workloads take few lines.
std::map<std::string, std::vector<std::string>> built_in_families() {
  std::map<std::string, std::vector<std::string>> suffixes;
  for (const auto& [name, library] : worker::built_in_workloads()) {
    suffixes[name] = {};
  }
  for (const auto& [suite, library] : worker::built_in_generators()) {
    for (const orchestrator::SuiteEntry& entry : orchestrator::read_suite(suite).entries) {
      if (const std::size_t dash = entry.problem.find('-'); dash != std::string::npos) {
        suffixes[entry.problem.substr(0, dash)].push_back(entry.problem.substr(dash));
      }
    }
  }
  return suffixes;
}

class List final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "list",
            .summary = "List the built-in workloads, with their spaces and default sizes",
            .example = "portune list"};
  }

  void declare(Arguments& arguments) override { declare_json(arguments, m_json); }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    Json entries = Json::array();
    for (const auto& [name, suffixes] : built_in_families()) {
      // The whole problem may need a compiler that this machine lacks.
      const SpaceDefinition space = worker::read_space({.name = name});
      const std::uint64_t configurations = Space(space).size();
      std::map<std::string, std::int64_t> sizes;
      std::vector<std::string> assignments;
      for (const std::string& size : space.size_names) {
        sizes[size] = std::get<std::int64_t>(space.constants.at(size));
        assignments.push_back(fmt::format("{}={}", size, sizes[size]));
      }
      if (m_json) {
        entries.push_back({{"name", name},
                           {"parameters", names_of(space.parameters)},
                           {"configurations", configurations},
                           {"sizes", sizes},
                           {"variants", suffixes}});
      } else {
        fmt::print("{:<24} {} configurations at {}{}{}\n", name, configurations,
                   fmt::join(assignments, ","), suffixes.empty() ? "" : "; also ",
                   fmt::join(suffixes, " "));
      }
    }
    if (m_json) {
      fmt::print("{}\n", json_text({{"workloads", entries}}));
    }
    return Exit::done;
  }

 private:
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }

}  // namespace portune::cli
