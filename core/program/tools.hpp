// The installed programs that a problem's commands start, as opposed to those in its own folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/t1/node.hpp"

namespace portune::program {

struct Tool {
  /// As a command's first word.
  std::string name;
  t1::Place place;
  /// Of the file that the root found.
  std::string digest;
};

/// Whether that first word means one.
[[nodiscard]] bool names_tool(const std::string& word);

/// On this host's PATH, unless the name is an absolute path.
[[nodiscard]] std::optional<std::filesystem::path> find_tool(const std::string& name);

/// Of its file on this host. Throws InputError if there is none.
[[nodiscard]] std::string digest_here(const Tool& tool);

}  // namespace portune::program
