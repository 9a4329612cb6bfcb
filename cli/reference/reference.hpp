// The manual page and shell completion. Both come from the commands' own declarations.
#pragma once

#include <span>
#include <string>

#include "cli/reference/usage.hpp"

namespace portune::cli {

/// In roff.
[[nodiscard]] std::string manual_page(const Usage& program);

/// What could stand in place of the last of `words`, which follow the program's name.
///
/// Each line is a word, with a tab and its help if it has any; or a pattern for files, such as
/// `*.h5`, where `*/` admits only folders. The shell picks those that begin as the last word does,
/// or as what follows its last `=`.
[[nodiscard]] std::string completions(const Usage& program, std::span<const std::string> words);

/// Answers `portune __manual`, which the build runs, and `portune __complete WORD...`, which the
/// shells' scripts do. Returns false for any other command line.
[[nodiscard]] bool print_reference(std::span<const std::unique_ptr<Command>> commands,
                                   std::span<const std::string> command_line);

}  // namespace portune::cli
