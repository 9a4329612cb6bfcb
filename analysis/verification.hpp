// How far a result can be trusted, by what its outputs were compared with.
#pragma once

#include <cstdint>
#include <string_view>

namespace portune::analysis {

/// Files hold only the words of SessionRecord::verified_against, so these must never change.
namespace verified_words {
inline constexpr std::string_view nothing = "nothing: no output is compared";
/// Details follow it.
inline constexpr std::string_view defaults = "the default configuration's output";
}  // namespace verified_words

enum class Verification : std::uint8_t {
  /// As in another tool's results.
  unrecorded,
  none,
  /// Some output has no reference, so a fault that all configurations share passes.
  against_defaults,
  /// By a reference or a referee.
  independent,
};

[[nodiscard]] constexpr Verification verification_of(std::string_view verified_against) {
  if (verified_against.empty()) {
    return Verification::unrecorded;
  }
  if (verified_against == verified_words::nothing) {
    return Verification::none;
  }
  return verified_against.starts_with(verified_words::defaults) ? Verification::against_defaults
                                                                : Verification::independent;
}

}  // namespace portune::analysis
