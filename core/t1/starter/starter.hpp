// A first T1 file for a kernel, from its text alone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace portune::t1::starter {

struct Starter {
  std::string json;
  /// What is a guess that the user should look at, a sentence each.
  std::vector<std::string> advice;
};

/// `kernel` chooses among several in the file. The T1 file is to lie in `folder`.
[[nodiscard]] Starter starter_for(const std::filesystem::path& file,
                                  const std::optional<std::string>& kernel,
                                  const std::filesystem::path& folder);

}  // namespace portune::t1::starter
