#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace portune::cli {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as in some names and compiler logs, become U+FFFD. An indent of -1
/// gives one line.
[[nodiscard]] std::string json_text(const Json& document, int indent = 2);

}  // namespace portune::cli
