// Joins a kernel and its headers into one text, which builds on a node that has neither file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/t1/files.hpp"
#include "core/t1/source_text.hpp"
#include "portune/workload.hpp"

namespace portune::t1 {

struct IncludeSettings {
  Language language = Language::opencl;
  /// Searched after the folder of the including file.
  std::vector<std::filesystem::path> folders;
  /// Names that may be macros before the kernel's first line.
  Words predefined;
};

struct ExpandedSource {
  /// `#line` directives keep the compiler's messages pointing into the user's files.
  std::string text;
  /// The words outside comments.
  Words words;
  /// Whether the compiler may meet other words, through token pasting or a system header.
  bool may_use_other_words = false;
};

/// Conditions are not evaluated, since they depend on the configuration. So an include that cannot
/// be followed becomes an `#error`, which matters only if the compiler reaches it.
[[nodiscard]] ExpandedSource expand_includes(const TextFile& kernel,
                                             const IncludeSettings& settings, Files& files);

}  // namespace portune::t1
