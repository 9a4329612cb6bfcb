// A program's source and options.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "reductions.cl.hpp"
#include "vectors.cl.hpp"

namespace portune::suites {

/// `kernels` after vectors.cl and reductions.cl. A compiler's messages count lines from `kernels`.
[[nodiscard]] inline std::string with_helpers(std::string_view kernels) {
  return std::string(vectors_cl).append(reductions_cl).append("#line 1\n").append(kernels);
}

/// The option that gives the kernels one of the host's constants as a macro.
[[nodiscard]] inline std::string define_option(const std::string& name, std::int64_t value) {
  return "-D" + name + "=" + std::to_string(value);
}

}  // namespace portune::suites
