#include <fmt/format.h>

#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "orchestrator/tuning/space_count.hpp"

namespace portune::cli {
namespace {

/// Further members of the JSON object; empty if there are no groups.
std::string group_members(const orchestrator::SpaceCount& count) {
  std::vector<std::string> entries;
  entries.reserve(count.groups.size());
  for (const auto& [parameters, valid] : count.groups) {
    // Parameters are identifiers, and need no escaping.
    entries.push_back(fmt::format(R"({{"parameters": ["{}"], "valid": {}}})",
                                  fmt::join(parameters, R"(", ")"), valid));
  }
  return entries.empty() ? ""
                         : fmt::format(R"(, "separate": {}, "groups": [{}])", count.separate,
                                       fmt::join(entries, ", "));
}

class SpaceCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "space",
            .summary = "Count a problem's configurations, without a device or the kernel file",
            .example = "portune space blur.json"};
  }

  void declare(Arguments& arguments) override {
    declare_problem(arguments, m_problem);
    declare_set(arguments, m_pins);
    declare_json(arguments, m_json).here("it always is");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const orchestrator::SpaceCount count = orchestrator::count_space(m_problem, m_pins);
    fmt::print("{{\"cartesian\": {}, \"valid\": {}{}}}\n", count.cartesian, count.valid,
               group_members(count));
    return Exit::done;
  }

 private:
  worker::ProblemRequest m_problem;
  std::vector<std::string> m_pins;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> space_command() { return std::make_unique<SpaceCommand>(); }

}  // namespace portune::cli
