#include "core/space/space.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "worker/survey.hpp"

namespace portune::cli {
namespace {

class SpaceCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "space",
            .summary = "Counts a problem's configurations, without a device or the kernel file",
            .example = "portune space blur.json"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("PROBLEM", m_problem, problem_help);
    arguments.option("--size", "SIZE", m_size_requests, size_help);
    arguments.option("--input", "NAME=PATH", m_input_requests, input_help);
    arguments.flag("--json", m_json, "Changes nothing: the counts are always JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    print_counts(worker::read_space(m_problem, m_size_requests, m_input_requests));
    return Exit::done;
  }

 private:
  void print_counts(SpaceDefinition definition) const {
    try {
      const Space space(std::move(definition));
      fmt::print("{{\"cartesian\": {}, \"valid\": {}}}\n", space.cartesian_size(), space.size());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", m_problem, error.what()));
    }
  }

  std::string m_problem;
  std::vector<std::string> m_size_requests;
  std::vector<std::string> m_input_requests;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> space_command() { return std::make_unique<SpaceCommand>(); }

}  // namespace portune::cli
