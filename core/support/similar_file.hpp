#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace portune {

/// As `suggestion`, among the files beside one that does not exist.
[[nodiscard]] inline std::string suggest_file(const std::filesystem::path& absent) {
  std::vector<std::string> names;
  std::error_code unreadable;
  const std::filesystem::path folder = absent.parent_path();
  for (const auto& entry : std::filesystem::directory_iterator("." / folder, unreadable)) {
    // Another extension is another kind of file.
    if (entry.path().extension() == absent.extension() && entry.is_regular_file(unreadable)) {
      names.push_back(entry.path().filename());
    }
  }
  return suggestion(absent.filename().string(), names);
}

}  // namespace portune
