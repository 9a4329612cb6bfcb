#include "stencil/language/stencil.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "stencil/language/checker.hpp"
#include "stencil/language/directives.hpp"
#include "stencil/language/finish.hpp"
#include "stencil/language/limits.hpp"
#include "stencil/language/parser.hpp"
#include "stencil/language/preprocessor.hpp"

namespace portune::stencil {

Stencil parse_stencil(std::string path, std::string_view text) {
  if (text.size() > limits::file_bytes) {
    throw InputError(fmt::format("{}: a stencil has at most {} bytes", path, limits::file_bytes));
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(fmt::format("{}:1:1: the file is in UTF-16; save it as UTF-8", path));
  }
  Stencil stencil{.source = Source(std::move(path), text)};
  Preprocessed preprocessed = preprocess(stencil.source);
  stencil.warnings = std::move(preprocessed.warnings);
  const syntax::Unit unit = parse_unit(stencil.source, preprocessed.tokens);
  Checker checker(unit, stencil);
  checker.check_entry(pixel_types(preprocessed.directives, unit, checker.entry(), stencil.source));
  finish(stencil);
  apply_directives(preprocessed.directives, checker, stencil);
  return stencil;
}

}  // namespace portune::stencil
