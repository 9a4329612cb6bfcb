// Our own kernels, which spare the round trip of every buffer through the host.
#pragma once

#include <optional>
#include <span>

#include "core/device.hpp"
#include "devices/opencl/api.hpp"
#include "devices/opencl/discovery.hpp"

namespace portune::devices::opencl {

class ServiceKernels {
 public:
  ServiceKernels(const cl::Context& context, const FoundDevice& device, cl::CommandQueue queue);

  /// As Device::agree.
  [[nodiscard]] bool agree(std::span<const Agreement> agreements);
  /// As Device::flush_cache.
  void flush_cache();

 private:
  void enqueue_comparison(const Agreement& agreement);
  /// Sets the arguments that all the kernels begin with, and launches over `count` elements.
  void enqueue(cl::Kernel& kernel, const cl::Buffer& first, const cl::Buffer& second,
               std::size_t begin, std::size_t count);

  const FoundDevice& m_device;
  cl::CommandQueue m_queue;
  cl::Program m_program;
  cl::Buffer m_differs;
  cl::Kernel m_same_bytes;
  cl::Kernel m_same_words;
  cl::Kernel m_close_floats;
  std::optional<cl::Kernel> m_close_doubles;
  /// Larger than the caches, and allocated at the first flush.
  std::optional<cl::Buffer> m_ballast;
};

}  // namespace portune::devices::opencl
