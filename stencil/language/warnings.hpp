#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "stencil/language/limits.hpp"
#include "stencil/language/source.hpp"

namespace portune::stencil {

/// Unless there are enough, or another copy of the same helper has already given it.
inline void add_warning(std::vector<std::string>& warnings, const Source& source, Place place,
                        std::string_view cause) {
  if (warnings.size() < limits::warnings) {
    if (std::string text = source.message(place, cause); std::ranges::count(warnings, text) == 0) {
      warnings.push_back(std::move(text));
    }
  }
}

}  // namespace portune::stencil
