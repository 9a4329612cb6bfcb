// What portune uses of CUDA's driver API. It is declared here, so the build needs no toolkit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "core/support/shared_library.hpp"

namespace portune::devices::cuda {

/// A CUresult. Those that are not named here are only ever reported.
enum class Result : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  launch_out_of_resources = 701,
  not_supported = 801,
};

enum class CardAttribute : int {
  group_items = 1,
  group_size_x = 2,
  group_size_y = 3,
  group_size_z = 4,
  warp_size = 10,
  units = 16,
  pci_bus = 33,
  pci_slot = 34,
  cache_bytes = 38,
  unit_items = 39,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  unit_shared_bytes = 81,
  unit_registers = 82,
  most_shared_bytes = 97,
  unit_groups = 106,
  reserved_shared_bytes = 111,
};

enum class KernelAttribute : int {
  group_items = 0,
  static_shared_bytes = 1,
  private_bytes = 3,
  registers = 4,
  most_dynamic_shared_bytes = 8,
};

/// A place in the device's memory.
using Address = std::uint64_t;
using Uuid = std::array<unsigned char, 16>;

/// As in "cuEventSynchronize: CUDA_ERROR_ILLEGAL_ADDRESS".
[[nodiscard]] std::string to_text(const char* call, Result result);
/// Throws the failure of the configuration at hand, unless the call succeeded.
void check(const char* call, Result result);

/// One function of the driver. One that is missing gives Result::not_supported.
template <class... Arguments>
class Call {
 public:
  Call(const SharedLibrary& library, const char* name)
      : m_name(name), m_function(library.symbol<Result(Arguments...)>(name)) {}

  [[nodiscard]] const char* name() const { return m_name; }
  [[nodiscard]] Result attempt(Arguments... arguments) const {
    return m_function != nullptr ? m_function(arguments...) : Result::not_supported;
  }
  void operator()(Arguments... arguments) const { check(m_name, attempt(arguments...)); }

 private:
  const char* m_name;
  Result (*m_function)(Arguments...);
};

/// Contexts, streams, events, modules and kernels are all `void*` here.
struct Driver {
  static constexpr const char* soname = "libcuda.so.1";
  SharedLibrary library{soname};

  Call<unsigned> init{library, "cuInit"};
  Call<int*> version{library, "cuDriverGetVersion"};
  Call<Result, const char**> error_name{library, "cuGetErrorName"};

  Call<int*> card_count{library, "cuDeviceGetCount"};
  Call<int*, int> card_at{library, "cuDeviceGet"};
  Call<char*, int, int> card_name{library, "cuDeviceGetName"};
  Call<Uuid*, int> card_uuid{library, "cuDeviceGetUuid_v2"};
  Call<std::size_t*, int> card_memory{library, "cuDeviceTotalMem_v2"};
  Call<int*, CardAttribute, int> card_attribute{library, "cuDeviceGetAttribute"};
  Call<void**, int> retain_context{library, "cuDevicePrimaryCtxRetain"};
  Call<void*> set_context{library, "cuCtxSetCurrent"};

  Call<Address*, std::size_t> allocate{library, "cuMemAlloc_v2"};
  Call<Address> free{library, "cuMemFree_v2"};
  Call<void**, std::size_t, unsigned> allocate_on_host{library, "cuMemHostAlloc"};
  Call<void*> free_on_host{library, "cuMemFreeHost"};
  Call<Address*, void*, unsigned> map_from_host{library, "cuMemHostGetDevicePointer_v2"};
  Call<Address, const void*, std::size_t, void*> write{library, "cuMemcpyHtoDAsync_v2"};
  Call<void*, Address, std::size_t, void*> read{library, "cuMemcpyDtoHAsync_v2"};
  Call<Address, Address, std::size_t, void*> copy{library, "cuMemcpyDtoDAsync_v2"};
  Call<Address, unsigned, std::size_t, void*> fill_words{library, "cuMemsetD32Async"};

  Call<void**, unsigned> create_stream{library, "cuStreamCreate"};
  Call<void*> destroy_stream{library, "cuStreamDestroy_v2"};
  Call<void*> await_stream{library, "cuStreamSynchronize"};
  Call<void*, Address, std::uint32_t, unsigned> hold_stream{library, "cuStreamWaitValue32_v2"};
  Call<void**, unsigned> create_event{library, "cuEventCreate"};
  Call<void*> destroy_event{library, "cuEventDestroy_v2"};
  Call<void*, void*> record_event{library, "cuEventRecord"};
  Call<void*> await_event{library, "cuEventSynchronize"};
  Call<float*, void*, void*> time_between{library, "cuEventElapsedTime"};

  Call<void**, const void*> load_module{library, "cuModuleLoadData"};
  Call<void*> unload_module{library, "cuModuleUnload"};
  Call<void**, void*, const char*> find_kernel{library, "cuModuleGetFunction"};
  Call<Address*, std::size_t*, void*, const char*> find_variable{library, "cuModuleGetGlobal_v2"};
  Call<int*, KernelAttribute, void*> kernel_attribute{library, "cuFuncGetAttribute"};
  Call<void*, KernelAttribute, int> set_kernel_attribute{library, "cuFuncSetAttribute"};
  Call<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**,
       void**>
      launch{library, "cuLaunchKernel"};
};

/// Loaded at the first call.
[[nodiscard]] const Driver& driver();

[[nodiscard]] int attribute_of(int card, CardAttribute attribute);
[[nodiscard]] int attribute_of(void* kernel, KernelAttribute attribute);

struct Release {
  const Call<void*>* call = nullptr;

  /// After a kernel's fault every call fails, and the process is about to be replaced.
  void operator()(void* object) const { static_cast<void>(call->attempt(object)); }
};

/// Owns one of the driver's objects.
using Handle = std::unique_ptr<void, Release>;

template <class... Arguments, class... Given>
[[nodiscard]] Handle acquire(const Call<void**, Arguments...>& create, const Call<void*>& release,
                             Given... arguments) {
  void* object = nullptr;
  create(&object, arguments...);
  return {object, Release{&release}};
}

}  // namespace portune::devices::cuda
