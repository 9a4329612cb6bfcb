// What a workload hands to a device: programs and scalar arguments.
#pragma once

#include <cstdint>
#include <portune/launch.hpp>
#include <string>
#include <string_view>

#include "reductions.cl.hpp"
#include "vectors.cl.hpp"

namespace portune::rodinia {

/// `kernels` after the suite's OpenCL helpers. A compiler's messages count lines from `kernels`.
[[nodiscard]] inline std::string with_helpers(std::string_view kernels) {
  return std::string(vectors_cl).append(reductions_cl).append("#line 1\n").append(kernels);
}

[[nodiscard]] inline Argument int_argument(std::int64_t value) {
  return scalar(static_cast<std::int32_t>(value));
}

[[nodiscard]] inline Argument float_argument(double value) {
  return scalar(static_cast<float>(value));
}

}  // namespace portune::rodinia
