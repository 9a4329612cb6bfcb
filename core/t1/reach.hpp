// What one kernel uses of a file that holds several.
#pragma once

#include <string_view>

#include "core/t1/source_text.hpp"

namespace portune::t1 {

/// The words in the definitions that `roots` name and in the conditions around them, in those that
/// these name, and so on. All words if the braces do not pair up, or a macro defines the kernel.
[[nodiscard]] Words words_reached(std::string_view source, const Words& roots);

}  // namespace portune::t1
