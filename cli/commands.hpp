// Each command lives in the file of its name.
#pragma once

#include <memory>

#include "cli/command.hpp"

namespace portune::cli {

[[nodiscard]] std::unique_ptr<Command> best_command();
[[nodiscard]] std::unique_ptr<Command> export_command();
[[nodiscard]] std::unique_ptr<Command> space_command();

}  // namespace portune::cli
