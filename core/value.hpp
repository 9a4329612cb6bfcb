// Parameter values as text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "portune/configuration.hpp"

namespace portune {

/// A configuration that owns its values, which are in the order of the parameters.
using Values = std::vector<Value>;

/// As Python's `str` prints it: `3`, `2.0`, `True`, `text`.
[[nodiscard]] std::string to_text(const Value& value);

/// `name=value` pairs, separated by spaces.
[[nodiscard]] std::string to_text(std::span<const std::string> names,
                                  std::span<const Value> values);

/// As a kernel's macro has it: like `to_text`, but a flag is `1` or `0`.
[[nodiscard]] std::string macro_text(const Value& value);

/// As Python judges it.
[[nodiscard]] bool is_truthy(const Value& value);

/// For a message: the first few, apart by commas.
[[nodiscard]] std::string listing_of(std::span<const Value> values);

/// Whether `text`, as typed in a flag, stands for the value. `1` and `true` stand for True.
[[nodiscard]] bool denotes(std::string_view text, const Value& value);

[[nodiscard]] std::vector<std::string> names_of(std::span<const Parameter> parameters);

}  // namespace portune
