// How a flag such as `--device` chooses among names.
#pragma once

#include <fmt/format.h>

#include <set>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/sizes/variants.hpp"

namespace portune::analysis {

/// The one that is `wanted` or, failing that, those that it is a part of. Throws InputError,
/// listing the choices, if there is none.
[[nodiscard]] inline std::set<std::string> names_matching(std::string_view flag,
                                                          const std::string& wanted,
                                                          const std::set<std::string>& names) {
  if (names.contains(wanted)) {
    return {wanted};
  }
  std::set<std::string> matches = names;
  std::erase_if(matches, [&](const std::string& name) { return !is_part_of_label(wanted, name); });
  if (matches.empty()) {
    throw InputError(fmt::format("{} '{}' matches none of these:\n  {}", flag, wanted,
                                 fmt::join(names, "\n  ")));
  }
  return matches;
}

}  // namespace portune::analysis
