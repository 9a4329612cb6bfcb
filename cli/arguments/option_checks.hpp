#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace portune::cli {

/// Throws InputError, naming the flag and the range, if it was given a value outside that.
void require_range(std::string_view flag, std::optional<std::uint64_t> value, std::uint64_t least,
                   std::optional<std::uint64_t> most = {});

}  // namespace portune::cli
