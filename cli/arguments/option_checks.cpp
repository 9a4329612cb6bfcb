#include "cli/arguments/option_checks.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace portune::cli {

void require_range(std::string_view flag, std::optional<std::uint64_t> value, std::uint64_t least,
                   std::optional<std::uint64_t> most) {
  if (!value || (*value >= least && *value <= most.value_or(*value))) {
    return;
  }
  if (!most) {
    throw InputError(fmt::format("{}: must be {} or more", flag, least));
  }
  throw InputError(least == 0 ? fmt::format("{}: must be {} or fewer", flag, *most)
                              : fmt::format("{}: must be from {} to {}", flag, least, *most));
}

}  // namespace portune::cli
