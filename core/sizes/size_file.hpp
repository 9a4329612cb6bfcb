// The file of `--size @FILE`, which has one size on each line.
#pragma once

#include <string>
#include <vector>

#include "core/sizes/size_list.hpp"

namespace portune {

/// Throws InputError if it cannot be read, a line does not fit its header, or it has no size or too
/// many.
[[nodiscard]] std::vector<ListedSize> sizes_in_file(const std::string& path);

}  // namespace portune
