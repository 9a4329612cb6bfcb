// What a command is, and how one is chosen and run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "cli/arguments/arguments.hpp"

namespace portune::cli {

/// A command that a signal stops exits with 128 plus its number.
enum class Exit : std::uint8_t { done = 0, no_valid_result = 1, bad_input = 2, system_failure = 3 };

class Command {
 public:
  struct Help {
    std::string name;
    std::string summary;
    std::string example;
  };

  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual Help help() const = 0;
  virtual void declare(Arguments& arguments) = 0;
  /// May throw InputError or SystemError.
  [[nodiscard]] virtual Exit run(std::span<const std::string> command_line) = 0;
};

/// That of portune itself.
[[nodiscard]] Command::Help program_help();

/// Runs `work`. If it throws, says why on standard error and returns the status that suits.
[[nodiscard]] Exit reporting_errors(const std::function<Exit()>& work);

/// Runs the command that `command_line` names, and reports any error on standard error.
[[nodiscard]] Exit dispatch(std::span<const std::unique_ptr<Command>> commands,
                            std::span<const std::string> command_line);

}  // namespace portune::cli
