#include "benchmarks/gemm/cublas.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "devices/cuda/cuda_memory.hpp"

namespace portune::benchmarks {

template <class... Arguments>
void Cublas::call(const char* name, Arguments... arguments) const {
  auto* const function = m_library.symbol<int(Arguments...)>(name);
  if (function == nullptr) {
    throw SystemError(fmt::format("cannot load {}: {}", name, m_library.error()));
  }
  if (const int status = function(arguments...); status != 0) {
    throw SystemError(fmt::format("{} failed with status {}", name, status));
  }
}

// A new handle is in CUBLAS_DEFAULT_MATH, under which SGEMM does not use TF32.
Cublas::Cublas() : m_handle(nullptr, m_library.symbol<int(void*)>("cublasDestroy_v2")) {
  void* handle = nullptr;
  call("cublasCreate_v2", &handle);
  m_handle.reset(handle);
  call("cublasSetStream_v2", handle, m_stream.handle());
}

Milliseconds Cublas::multiply(const Product& product) {
  constexpr int not_transposed = 0;
  constexpr float one = 1;
  constexpr float zero = 0;
  const auto size = [&](const char* name) { return static_cast<int>(product.size(name)); };
  const auto address = [&](const char* name) {
    return devices::cuda::CudaMemory::of(product.memory(name)).inner;
  };
  // cuBLAS stores by columns, and so sees the transposes: C' = B' A'.
  m_stream.time_launch([&] {
    call("cublasSgemm_v2", m_handle.get(), not_transposed, not_transposed, size("n"), size("m"),
         size("k"), &one, address("b"), size("n"), address("a"), size("k"), &zero, address("c"),
         size("n"));
  });
  return m_stream.take_launch_times().front();
}

}  // namespace portune::benchmarks
