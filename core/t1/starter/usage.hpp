// The names in a kernel's text that could be tuned, or that set its size. It is a guess.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/t1/starter/kernel_text.hpp"
#include "portune/workload.hpp"

namespace portune::t1::starter {

/// A name that the source leaves for its builder to define, or defines as an integer.
struct UsedMacro {
  std::string name;
  /// Its value, if the source defines it.
  std::optional<int> fixed;
  /// What an `#ifndef` gives it otherwise.
  std::optional<std::string> fallback;
  bool is_type = false;
  bool is_only_tested = true;
  bool sizes_local_array = false;
  /// False if only the file's other kernels use it.
  bool is_relevant = true;

  /// Whether it is named as a size of the problem is, such as `N` or `WIDTH`.
  [[nodiscard]] bool is_problem_size() const;
};

/// In the order of their first use.
[[nodiscard]] std::vector<UsedMacro> macros_of(const KernelText& text, Language language);

}  // namespace portune::t1::starter
