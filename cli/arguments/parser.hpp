// From the words of a command line to the variables that its arguments are bound to.
#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace portune::cli {

/// `words` follow the command's name. Throws InputError for a mistake in them.
/// Returns false if they ask for help, which is then printed.
[[nodiscard]] bool parse(const Command::Help& help, const Arguments& arguments,
                         std::span<const std::string> words);

}  // namespace portune::cli
