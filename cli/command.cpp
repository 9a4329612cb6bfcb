#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "cli/reference/reference.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace portune::cli {
namespace {

void reject_unknown_command(std::span<const std::unique_ptr<Command>> commands,
                            const std::string& word) {
  std::vector<std::string> names;
  for (const auto& command : commands) {
    names.push_back(command->help().name);
  }
  if (!word.starts_with('-') && std::ranges::find(names, word) == names.end()) {
    throw InputError(fmt::format("there is no command '{}'{}", word, suggestion(word, names)));
  }
}

/// Suggests a flag for the first word that was left over.
std::string suggest_flag(CLI::App& app) {
  std::vector<std::string> flags;
  for (CLI::App* command : app.get_subcommands()) {
    for (const CLI::Option* option : command->get_options()) {
      flags.push_back(option->get_name());
    }
  }
  const std::vector<std::string> left_over = app.remaining(true);
  return left_over.empty() ? "" : suggestion(split(left_over.front(), '=').front(), flags);
}

Exit parse_and_run(std::span<const std::unique_ptr<Command>> commands,
                   std::span<const std::string> command_line) {
  CLI::App app("Finds the fastest correct configuration of a kernel on every device.", "portune");
  app.set_version_flag("--version", "portune " PORTUNE_VERSION);
  app.footer("Example:\n  mpirun -n 2 portune tune blur.json -o blur.h5 && portune best blur.h5");
  app.require_subcommand(1);
  for (const auto& command : commands) {
    const Command::Help help = command->help();
    Arguments arguments(
        *app.add_subcommand(help.name, help.summary)->footer("Example:\n  " + help.example));
    command->declare(arguments);
  }

  if (print_reference(app, command_line)) {
    return Exit::done;
  }
  if (command_line.size() > 1) {
    reject_unknown_command(commands, command_line[1]);
  }
  try {
    app.parse(std::vector<std::string>(command_line.rbegin(), command_line.rend() - 1));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(
        fmt::format("{}{}\nRun with --help for usage.", error.what(), suggest_flag(app)));
  }
  const auto chosen = std::ranges::find_if(
      commands, [&](const auto& command) { return app.got_subcommand(command->help().name); });
  return (*chosen)->run(command_line);
}

}  // namespace

void Arguments::positional(const std::string& name, std::string& target, const std::string& help) {
  m_app.add_option(name, target, help)->required()->type_name("");
}

void Arguments::positional(const std::string& name, std::vector<std::string>& target,
                           const std::string& help) {
  m_app.add_option(name, target, help)->required()->type_name("");
}

void Arguments::flag(const std::string& names, bool& target, const std::string& help) {
  m_app.add_flag(names, target, help);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::optional<std::string>& target, const std::string& help) {
  const auto store = [&target](const std::string& text) { target = text; };
  m_app.add_option_function<std::string>(names, store, help)->type_name(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::optional<std::uint64_t>& target, const std::string& help) {
  // CLI11 would read "-1" as the largest number and "010" as octal.
  const auto store = [&target, names](const std::string& text) {
    target = parse_number<std::uint64_t>(text);
    if (!target) {
      throw InputError(fmt::format("{}: '{}' is not a whole number of 0 or more", names, text));
    }
  };
  m_app.add_option_function<std::string>(names, store, help)->type_name(placeholder);
}

void Arguments::option(const std::string& names, const std::string& placeholder,
                       std::vector<std::string>& target, const std::string& help) {
  m_app.add_option(names, target, help)->allow_extra_args(false)->type_name(placeholder);
}

void Arguments::choice(const std::string& names, const std::vector<std::string>& choices,
                       std::string& target, const std::string& help) {
  m_app.add_option(names, target, help)
      ->check(CLI::IsMember(choices))
      ->type_name("")
      ->capture_default_str();
}

Exit reporting_errors(const std::function<Exit()>& work) {
  try {
    const Exit status = work();
    if (std::fflush(stdout) != 0) {
      throw_errno("cannot write to standard output");
    }
    return status;
  } catch (const InputError& error) {
    fmt::print(stderr, "portune: {}\n", error.what());
    return Exit::bad_input;
  } catch (const std::exception& error) {
    fmt::print(stderr, "portune: {}\n", error.what());
    return Exit::system_failure;
  }
}

Exit dispatch(std::span<const std::unique_ptr<Command>> commands,
              std::span<const std::string> command_line) {
  return reporting_errors([&] { return parse_and_run(commands, command_line); });
}

}  // namespace portune::cli
