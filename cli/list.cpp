#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "core/space/space.hpp"
#include "worker/installation.hpp"
#include "worker/survey.hpp"

namespace portune::cli {
namespace {

class List final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "list",
            .summary = "List the built-in workloads, with their spaces and default sizes",
            .example = "portune list"};
  }

  void declare(Arguments& arguments) override {
    arguments.flag("--json", m_json, "Print the result as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    using Json = nlohmann::ordered_json;
    Json entries = Json::array();
    for (const auto& [name, library] : worker::built_in_workloads()) {
      const ProblemDescription problem = worker::describe_problem(worker::gather_problem(name, {}));
      const std::uint64_t configurations = Space(problem.space).size();
      if (m_json) {
        entries.push_back({{"name", name},
                           {"parameters", names_of(problem.space.parameters)},
                           {"configurations", configurations},
                           {"sizes", problem.sizes}});
      } else {
        fmt::print("{:<24} {} configurations at {}\n", name, configurations,
                   problem.identity.at("sizes"));
      }
    }
    if (m_json) {
      fmt::print("{}\n", Json{{"workloads", entries}}.dump(2));
    }
    return Exit::done;
  }

 private:
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }

}  // namespace portune::cli
