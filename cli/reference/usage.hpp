// What the commands declared, as plain data for the manual page and for completion.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace portune::cli {

struct ArgumentUsage {
  /// As "-o" and "--output". A positional argument has none.
  std::vector<std::string> flags;
  /// What stands for its value, such as "RUN.h5". Empty if it takes none.
  std::string placeholder;
  /// All the values that it takes, if they are fixed.
  std::vector<std::string> choices;
  std::string help;
  bool repeats = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<ArgumentUsage> positionals;
  std::vector<ArgumentUsage> options;
  std::vector<Usage> commands;
};

/// That of portune itself.
[[nodiscard]] Usage usage_of(std::span<const std::unique_ptr<Command>> commands);

}  // namespace portune::cli
