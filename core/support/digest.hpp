#pragma once

#include <string>
#include <string_view>

namespace portune {

/// A name for these bytes that is the same on every machine and in every release: their
/// version 5 UUID.
[[nodiscard]] std::string digest(std::string_view bytes);

/// A name that nothing else has: a random UUID.
[[nodiscard]] std::string unique_name();

}  // namespace portune
