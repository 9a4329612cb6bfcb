#include "core/program/tools.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "core/support/digest.hpp"
#include "core/support/environment.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"

namespace portune::program {

bool names_tool(const std::string& word) {
  return word.starts_with('/') || word.find('/') == std::string::npos;
}

std::optional<std::filesystem::path> find_tool(const std::string& name) {
  const std::string folders = environment_variable("PATH").value_or("/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ':')) {
    // An absolute name takes the folder's place.
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (std::error_code unreachable;
        std::filesystem::is_regular_file(file, unreachable) && access(file.c_str(), X_OK) == 0) {
      return std::filesystem::absolute(file);
    }
  }
  return std::nullopt;
}

std::string digest_here(const Tool& tool) {
  const std::optional<std::filesystem::path> file = find_tool(tool.name);
  if (!file) {
    tool.place.fail(
        fmt::format("there is no program '{}'{}", tool.name,
                    tool.name.starts_with('/')
                        ? ""
                        : " on PATH; install it, or write './' before one of the problem's own"));
  }
  // Some sites let users run a compiler, and not read it.
  return digest(access(file->c_str(), R_OK) == 0 ? read_file(*file) : file->string());
}

}  // namespace portune::program
