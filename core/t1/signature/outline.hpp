// A program after preprocessing, without the bodies of its functions and structures.
#pragma once

#include <string_view>
#include <vector>

#include "core/t1/signature/tokens.hpp"
#include "portune/workload.hpp"

namespace portune::t1::signature {

struct Outline {
  /// Those at the top level and in namespaces, without semicolons. A body is left as `{`, `}`.
  std::vector<Tokens> declarations;
  Tokens appendix;
};

/// The program's includes must have been expanded. `appendix` is read as if it followed the source.
/// Throws Unreadable.
[[nodiscard]] Outline outline_of(const Program& program, Language language,
                                 std::string_view appendix);

}  // namespace portune::t1::signature
