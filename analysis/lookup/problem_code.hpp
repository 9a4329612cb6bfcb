// One problem's part of an exported header.
#pragma once

#include <string>

#include "analysis/lookup/table.hpp"

namespace portune::analysis::lookup {

/// Users' texts are in it only as string literals and as identifiers.
struct ProblemCode {
  /// What a caller needs to read: the type of a configuration, and the functions.
  std::string declarations;
  std::string definitions;
};

/// Its identifiers begin with `stem`, and it knows those of rule/ as beginning with `rule`.
[[nodiscard]] ProblemCode code_of(const Table& table, const std::string& stem,
                                  const std::string& rule);

}  // namespace portune::analysis::lookup
