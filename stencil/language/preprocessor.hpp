// C's preprocessor, which also collects ImageCL's directives.
//
// core/t1/signature has another, and their aims leave them little to share. This one compiles: it
// knows every macro, keeps each token's place, and refuses a fault. That one guesses what a
// vendor's compiler will see: any macro or token may be uncertain, and it passes over faults in
// silence.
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
