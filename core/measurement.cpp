#include "core/measurement.hpp"

#include <array>
#include <utility>

namespace portune {

std::string_view to_text(Status status) {
  constexpr std::array<std::string_view, status_count> names = {
      "ok", "invalid", "compile_failed", "runtime_failed", "wrong_result", "timeout"};
  return names.at(static_cast<std::size_t>(status));
}

Measurement Measurement::failure(Status status, std::string reason) {
  return {.status = status, .reason = std::move(reason)};
}

}  // namespace portune
