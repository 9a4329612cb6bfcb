#include "cli/command.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <vector>

#include "cli/arguments/cluster_arguments.hpp"
#include "cli/arguments/parser.hpp"
#include "cli/output/messages.hpp"
#include "cli/reference/reference.hpp"
#include "core/error.hpp"

namespace portune::cli {
namespace {

using Commands = std::span<const std::unique_ptr<Command>>;

std::string overview_of(Commands commands) {
  const Command::Help program = program_help();
  std::string text = program.summary + "\nUsage: portune COMMAND [OPTIONS]\n\nCommands:\n";
  for (const auto& command : commands) {
    text += fmt::format("  {:<10}{}\n", command->help().name, command->help().summary);
  }
  return fmt::format(
      "{}\n`portune COMMAND --help` describes one, and `portune --version` prints the version.\n\n"
      "Example:\n  {}\n",
      text, program.example);
}

Command& command_named(Commands commands, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& command : commands) {
    if (names.emplace_back(command->help().name) == name) {
      return *command;
    }
  }
  throw InputError(fmt::format("there is no command '{}'{}\nSee `portune --help`.", name,
                               suggestion(name, names)));
}

Exit parse_and_run(Command& command, std::span<const std::string> words,
                   std::span<const std::string> command_line) {
  const Command::Help help = command.help();
  Arguments arguments;
  command.declare(arguments);
  try {
    if (!parse(help, arguments, words)) {
      return Exit::done;
    }
  } catch (const InputError& error) {
    const auto refuse = [&](auto&... /*cluster*/) -> Exit {
      throw InputError(fmt::format("{}\nSee `portune {} --help`.", error.what(), help.name));
    };
    return arguments.spans_ranks() ? ClusterArguments().run(refuse) : refuse();
  }
  return command.run(command_line);
}

Exit choose_and_run(Commands commands, std::span<const std::string> command_line) {
  if (command_line.size() < 2) {
    print_progress(overview_of(commands));
    return Exit::bad_input;
  }
  if (print_reference(commands, command_line)) {
    return Exit::done;
  }
  const std::string& first = command_line[1];
  const std::span<const std::string> rest = command_line.subspan(2);
  if (first == "--version") {
    fmt::print("portune {}\n", PORTUNE_VERSION);
    return Exit::done;
  }
  if (first != "--help" && first != "-h" && first != "help") {
    return parse_and_run(command_named(commands, first), rest, command_line);
  }
  if (rest.empty()) {
    fmt::print("{}", overview_of(commands));
    return Exit::done;
  }
  return parse_and_run(command_named(commands, rest.front()), std::vector<std::string>{"--help"},
                       command_line);
}

}  // namespace

Command::Help program_help() {
  return {.name = "portune",
          .summary = "Find the fastest correct configuration of a kernel on every device",
          .example = "mpirun -n 2 portune tune blur.json -o blur.h5 && portune best blur.h5"};
}

Exit reporting_errors(const std::function<Exit()>& work) {
  try {
    const Exit status = work();
    if (std::fflush(stdout) != 0) {
      throw_errno("cannot write to standard output");
    }
    return status;
  } catch (const InputError& error) {
    print_error(error.what());
    return Exit::bad_input;
  } catch (const std::exception& error) {
    print_error(error.what());
    return Exit::system_failure;
  }
}

Exit dispatch(Commands commands, std::span<const std::string> command_line) {
  return reporting_errors([&] { return choose_and_run(commands, command_line); });
}

}  // namespace portune::cli
