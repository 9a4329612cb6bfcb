#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace portune {

[[nodiscard]] inline std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace portune
