// What the commands declared, as plain data for the manual page and for completion.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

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
  /// What `--help` ends with: an example.
  std::string footer;
  std::vector<ArgumentUsage> positionals;
  std::vector<ArgumentUsage> options;
  std::vector<Usage> commands;
};

[[nodiscard]] Usage usage_of(const CLI::App& app);

}  // namespace portune::cli
