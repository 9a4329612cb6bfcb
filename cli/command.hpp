// How a command declares its arguments. Only command.cpp sees CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace portune::cli {

/// A command that a signal stops exits with 128 plus its number.
enum class Exit : std::uint8_t { done = 0, no_valid_result = 1, bad_input = 2, system_failure = 3 };

/// Binds a command's arguments to variables. `names` reads as "-o,--output".
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : m_app(app) {}

  void positional(const std::string& name, std::string& target, const std::string& help);
  /// One or more.
  void positional(const std::string& name, std::vector<std::string>& target,
                  const std::string& help);
  void flag(const std::string& names, bool& target, const std::string& help);
  void option(const std::string& names, const std::string& placeholder,
              std::optional<std::string>& target, const std::string& help);
  void option(const std::string& names, const std::string& placeholder,
              std::optional<std::uint64_t>& target, const std::string& help);
  /// May be given many times.
  void option(const std::string& names, const std::string& placeholder,
              std::vector<std::string>& target, const std::string& help);
  /// `target` holds the default.
  void choice(const std::string& names, const std::vector<std::string>& choices,
              std::string& target, const std::string& help);

 private:
  CLI::App& m_app;
};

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

/// Runs `work`. If it throws, says why on standard error and returns the status that suits.
[[nodiscard]] Exit reporting_errors(const std::function<Exit()>& work);

/// Runs the command that `command_line` names, and reports any error on standard error.
[[nodiscard]] Exit dispatch(std::span<const std::unique_ptr<Command>> commands,
                            std::span<const std::string> command_line);

}  // namespace portune::cli
