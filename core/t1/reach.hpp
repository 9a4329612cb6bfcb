// What one kernel uses of a file that holds several.
#pragma once

#include <string_view>

#include "core/t1/source_text.hpp"

namespace portune::t1 {

/// The words in the functions and macros that `roots` name, in those that these name, and so on.
/// It leaves out what stands between functions, and all if the braces do not pair up.
[[nodiscard]] Words words_reached(std::string_view source, const Words& roots);

}  // namespace portune::t1
