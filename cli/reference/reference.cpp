#include "cli/reference/reference.hpp"

#include <fmt/core.h>

namespace portune::cli {

bool print_reference(std::span<const std::unique_ptr<Command>> commands,
                     std::span<const std::string> command_line) {
  if (command_line.size() == 2 && command_line[1] == "__manual") {
    fmt::print("{}", manual_page(usage_of(commands)));
    return true;
  }
  if (command_line.size() > 2 && command_line[1] == "__complete") {
    fmt::print("{}", completions(usage_of(commands), command_line.subspan(2)));
    return true;
  }
  return false;
}

}  // namespace portune::cli
