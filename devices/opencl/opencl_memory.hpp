#pragma once

#include <cstddef>
#include <map>
#include <new>
#include <span>
#include <utility>

#include "core/device.hpp"
#include "devices/opencl/api.hpp"

namespace portune::devices::opencl {

struct OpenClMemory final : Memory {
  OpenClMemory(const cl::Context& context, std::size_t size, std::size_t margin,
               bool is_lent = false)
      : bytes(size) {
    if (is_lent) {
      static constexpr std::align_val_t page{4096};
      lent = {static_cast<std::byte*>(::operator new(size, page)), size};
      whole = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, lent.data());
      whole.setDestructorCallback(
          [](cl_mem /*buffer*/, void* storage) { ::operator delete(storage, page); }, lent.data());
    } else {
      whole = cl::Buffer(context, CL_MEM_READ_WRITE, size);
    }
    const cl_buffer_region region{margin, size - 2 * margin};
    inner = whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  [[nodiscard]] static const OpenClMemory& of(const Memory& memory) {
    return dynamic_cast<const OpenClMemory&>(memory);
  }

  std::size_t bytes;
  /// The host memory that the runtime was given to keep the buffer in, if any.
  std::span<std::byte> lent;
  cl::Buffer whole;
  /// What kernels see: all but the margins.
  cl::Buffer inner;
  /// Those made of `inner` so far, by the type and the number of their channels.
  mutable std::map<std::pair<ElementType, int>, cl::Image1DBuffer> images;
};

}  // namespace portune::devices::opencl
