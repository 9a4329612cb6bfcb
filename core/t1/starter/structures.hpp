// The sizes of a kernel's structures, where their members are plain.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "core/t1/signature/declarator.hpp"
#include "core/t1/starter/kernel_text.hpp"

namespace portune::t1::starter {

struct Layout {
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  /// If all its numbers are of one type.
  std::optional<ElementType> lane_type;
};

using Layouts = std::map<std::string, Layout, std::less<>>;

/// By tag and by `typedef`. Those with pointers, bit fields or attributes are left out.
[[nodiscard]] Layouts structures_of(const KernelText& text, Language language);

/// Of the value, or of what a pointer leads to.
[[nodiscard]] std::optional<Layout> layout_of(const signature::Declarator& declarator,
                                              const Layouts& structures, Language language);

}  // namespace portune::t1::starter
