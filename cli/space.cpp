#include "core/space/space.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/commands.hpp"
#include "cli/problem_arguments.hpp"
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
    declare_problem(arguments, m_problem);
    arguments.flag("--json", m_json, "Changes nothing: the counts are always JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    print_counts(worker::read_space(m_problem));
    return Exit::done;
  }

 private:
  void print_counts(SpaceDefinition definition) const {
    try {
      const Space space(std::move(definition));
      fmt::print("{{\"cartesian\": {}, \"valid\": {}}}\n", space.cartesian_size(), space.size());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", m_problem.name, error.what()));
    }
  }

  worker::ProblemRequest m_problem;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> space_command() { return std::make_unique<SpaceCommand>(); }

}  // namespace portune::cli
