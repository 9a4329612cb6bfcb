// What a kernel's text suggests of how it is meant to be built and launched. It is a guess, and
// reads all `#if` branches alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/t1/source_text.hpp"
#include "portune/workload.hpp"

namespace portune::t1::starter {

/// A name that the source uses and leaves for its builder to define.
struct OpenMacro {
  std::string name;
  /// What an `#ifndef` gives it otherwise.
  std::optional<std::string> fallback;
  bool is_type = false;
  bool is_only_tested = true;
  bool sizes_local_array = false;
};

struct Usage {
  /// In the order of their first use.
  std::vector<OpenMacro> macros;
  /// Of the launch: 1 to 3.
  std::size_t dimensions = 1;
  /// The names that stand beside a `*`.
  Words factors;
  /// The expressions of a `reqd_work_group_size`.
  std::vector<std::string> required_group;
  bool has_dynamic_shared_memory = false;
};

[[nodiscard]] Usage usage_of(std::string_view source, Language language);

}  // namespace portune::t1::starter
