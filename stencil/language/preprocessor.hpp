// C's preprocessor, which also collects ImageCL's directives.
#pragma once

#include <string>
#include <vector>

#include "stencil/language/lexer.hpp"

namespace portune::stencil {

/// `#pragma imcl name(item, item)`.
struct Directive {
  Token name;
  /// With macros expanded. There is at least one, and none is empty.
  std::vector<Tokens> items;
};

struct Preprocessed {
  Tokens tokens;
  std::vector<Directive> directives;
  std::vector<std::string> warnings;
};

[[nodiscard]] Preprocessed preprocess(const Source& source);

}  // namespace portune::stencil
