#pragma once

#include "core/device.hpp"
#include "devices/opencl/api.hpp"

namespace portune::devices::opencl {

struct OpenClMemory final : Memory {
  OpenClMemory(const cl::Context& context, std::size_t size, std::size_t margin)
      : bytes(size), whole(context, CL_MEM_READ_WRITE, size) {
    const cl_buffer_region region{margin, size - 2 * margin};
    inner = whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  [[nodiscard]] static const OpenClMemory& of(const Memory& memory) {
    return dynamic_cast<const OpenClMemory&>(memory);
  }

  std::size_t bytes;
  cl::Buffer whole;
  /// What kernels see: all but the margins.
  cl::Buffer inner;
};

}  // namespace portune::devices::opencl
