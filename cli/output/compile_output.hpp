// What `compile` prints. docs/stencils.md describes the JSON.
#pragma once

#include <string>
#include <vector>

#include "stencil/workload/workload.hpp"

namespace portune::cli {

struct Compilation {
  const stencil::StencilWorkload& workload;
  /// After `--set`.
  std::vector<Parameter> parameters;
  /// Those that were written.
  std::vector<std::string> files;
};

[[nodiscard]] std::string compilation_text(const Compilation& compilation);
[[nodiscard]] std::string compilation_json(const Compilation& compilation);

}  // namespace portune::cli
