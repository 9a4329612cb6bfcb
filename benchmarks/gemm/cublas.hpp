// cuBLAS's SGEMM, loaded at run time and timed as portune times a launch.
#pragma once

#include <memory>

#include "benchmarks/gemm/product.hpp"
#include "core/support/shared_library.hpp"
#include "devices/cuda/stream.hpp"

namespace portune::benchmarks {

/// Works in the context of the CUDA device that is open.
class Cublas {
 public:
  Cublas();

  /// Overwrites the product's C. One interval covers all the kernels that cuBLAS launches.
  Milliseconds multiply(const Product& product);

 private:
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const;

  SharedLibrary m_library{"libcublas.so.13"};
  devices::cuda::Stream m_stream{[](Activity) {}};
  std::unique_ptr<void, int (*)(void*)> m_handle;
};

}  // namespace portune::benchmarks
