#include "cli/reference/usage.hpp"

#include "core/support/text.hpp"

namespace portune::cli {
namespace {

Usage bare_usage(const Command::Help& help) {
  return {.name = help.name,
          .summary = help.summary,
          .example = help.example,
          .options = {{.flags = {"-h", "--help"}, .help = "Print the help"}}};
}

Usage command_usage(Command& command) {
  Arguments arguments;
  command.declare(arguments);
  Usage usage = bare_usage(command.help());
  for (const Argument& argument : arguments.all()) {
    ArgumentUsage described{.placeholder = argument.placeholder,
                            .choices = argument.choices,
                            .help = argument.full_help(),
                            .repeats = argument.repeats};
    if (argument.is_positional()) {
      described.placeholder = argument.names;
      usage.positionals.push_back(described);
    } else {
      const auto flags = split(argument.names, ',');
      described.flags = std::vector<std::string>(flags.begin(), flags.end());
      usage.options.push_back(described);
    }
  }
  return usage;
}

}  // namespace

Usage usage_of(std::span<const std::unique_ptr<Command>> commands) {
  Usage usage = bare_usage(program_help());
  usage.options.push_back({.flags = {"--version"}, .help = "Print the version"});
  for (const auto& command : commands) {
    usage.commands.push_back(command_usage(*command));
  }
  return usage;
}

}  // namespace portune::cli
