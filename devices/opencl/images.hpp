// Images that share a buffer's memory.
#pragma once

#include "devices/opencl/opencl_memory.hpp"

namespace portune::devices::opencl {

/// Over what kernels see of `memory`, which keeps it for the next launch. Throws
/// ConfigurationFailure, as invalid, if the device cannot make it.
[[nodiscard]] const cl::Image1DBuffer& image_over(const OpenClMemory& memory,
                                                  const ImageArgument& argument);

}  // namespace portune::devices::opencl
