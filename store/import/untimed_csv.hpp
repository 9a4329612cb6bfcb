#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace portune::store {

/// A CSV that has no column of times, with an empty one added last, so that all its other columns
/// read as parameters. Lines keep their numbers. Nothing if it has one already, or has no header.
[[nodiscard]] std::optional<std::string> with_empty_times(std::string_view text);

}  // namespace portune::store
