// A libcuda for tests, with one card. It is written against NVIDIA's own header, which holds
// portune's declarations to theirs. The environment steers it:
//
//   MOCK_CUDA_CAPABILITY  As in 90, the default. With 0, the driver finds no hardware.
//   MOCK_CUDA_LOG         The file that gets a line for each start of the driver, and each context.

#include "tests/devices/mock_cuda.hpp"

#include <cuda.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <thread>
#include <utility>

#include "core/support/environment.hpp"

// The header redirects it to a version that older drivers lack.
#undef cuEventElapsedTime

// NOLINTBEGIN(readability-identifier-naming,readability-named-parameter,performance-no-int-to-ptr)

struct CUfunc_st {
  std::string name;
  CUmod_st* module = nullptr;
  int dynamic_bytes = 48 * 1024;
};

struct CUmod_st {
  std::map<std::string, CUfunc_st> kernels;
  int variable = 0;
};

struct CUevent_st {
  float time_ms = 0;
};

namespace {

using portune::testing::Choice;
using namespace std::chrono_literals;

CUresult sticky = CUDA_SUCCESS;
float clock_ms = 0;
bool is_stalled = false;
std::uint32_t* gate = nullptr;
std::uint32_t ticket = 0;

int capability() {
  return std::stoi(portune::environment_variable("MOCK_CUDA_CAPABILITY").value_or("90"));
}

void log(const char* event) {
  std::ofstream(portune::environment_variable("MOCK_CUDA_LOG").value_or("/dev/null"), std::ios::app)
      << std::string(event) + '\n';
}

template <class T>
CUresult give(T* destination, std::type_identity_t<T> value) {
  *destination = value;
  return sticky;
}

template <class T>
CUresult destroy(T* object) {
  delete object;
  return sticky;
}

template <class T = char>
T* at(CUdeviceptr address) {
  return reinterpret_cast<T*>(address);
}

CUresult copy(void* destination, const void* source, std::size_t bytes) {
  std::memcpy(destination, source, bytes);
  return sticky;
}

bool is_gate_closed() { return std::atomic_ref(*gate) < ticket; }

CUresult drain() {
  while (is_stalled || (gate != nullptr && is_gate_closed())) {
    std::this_thread::sleep_for(100us);
  }
  return sticky;
}

/// It calls only identical contents close, which a device is allowed to.
CUresult compare(void** parameters) {
  const auto get = [&](int i) { return *static_cast<CUdeviceptr*>(parameters[i]); };
  if (std::memcmp(at(get(0)), at(get(1)), get(2)) != 0) {
    *at<int>(get(5)) = 1;
  }
  return sticky;
}

CUresult run(const CUfunc_st& kernel, int threads, void** parameters) {
  const auto choice = static_cast<Choice>(*static_cast<int*>(parameters[1]));
  if (choice == Choice::needs_too_much) {
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  }
  // Nothing holds the card back from stamping the first event while the host is still at work.
  clock_ms += gate != nullptr && is_gate_closed() ? 0.25F : 5;
  if (choice == Choice::blocks) {
    drain();
  }
  int* out = at<int>(*static_cast<CUdeviceptr*>(parameters[0]));
  for (int i = 0; i < threads + (choice == Choice::writes_past_the_end ? 1 : 0); ++i) {
    out[i] = i + kernel.module->variable;
  }
  is_stalled = choice == Choice::stalls;
  return std::exchange(sticky, choice == Choice::faults ? CUDA_ERROR_ILLEGAL_ADDRESS : sticky);
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned) {
  log("init");
  return capability() > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}
CUresult cuDriverGetVersion(int* version) { return give(version, CUDA_VERSION); }
CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_OTHER";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice* card, int) { return give(card, 0); }
CUresult cuDeviceGetName(char* name, int, CUdevice) { return copy(name, "Mock", sizeof "Mock"); }
CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice) { return give(uuid, {{'\xAB', 1}}); }
CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice) { return give(bytes, 1U << 30U); }
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  const std::map<CUdevice_attribute, int> known = {
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 7},
      {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0},
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0x10},
      {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 4096},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, capability() / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, capability() % 10},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 32},
      {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 102'400},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, portune::testing::mock_shared_bytes},
      {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, 1024}};
  return known.contains(attribute) ? give(value, known.at(attribute)) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) {
  log("context");
  return give(context, nullptr);
}
CUresult cuCtxSetCurrent(CUcontext) { return sticky; }

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  return give(address, reinterpret_cast<CUdeviceptr>(new char[bytes]));
}
CUresult cuMemFree(CUdeviceptr address) {
  delete[] at(address);
  return sticky;
}
CUresult cuMemHostAlloc(void** memory, std::size_t, unsigned flags) {
  return flags == CU_MEMHOSTALLOC_DEVICEMAP ? give(memory, new int) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuMemFreeHost(void* memory) { return destroy(static_cast<int*>(memory)); }
CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* memory, unsigned) {
  return give(address, reinterpret_cast<CUdeviceptr>(memory));
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t bytes, CUstream) {
  return copy(at(to), from, bytes);
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t bytes, CUstream) {
  return copy(to, at(from), bytes);
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream) {
  return copy(at(to), at(from), bytes);
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned word, std::size_t count, CUstream) {
  std::fill_n(at<unsigned>(to), count, word);
  return sticky;
}

CUresult cuStreamCreate(CUstream* stream, unsigned) { return give(stream, nullptr); }
CUresult cuStreamSynchronize(CUstream) { return drain(); }
CUresult cuStreamWaitValue32(CUstream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  gate = at<std::uint32_t>(address);
  return flags == CU_STREAM_WAIT_VALUE_GEQ ? give(&ticket, value) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, new CUevent_st); }
CUresult cuEventDestroy(CUevent event) { return destroy(event); }
CUresult cuEventRecord(CUevent event, CUstream) { return give(&event->time_ms, clock_ms); }
CUresult cuEventSynchronize(CUevent) { return drain(); }
CUresult cuEventElapsedTime(float* time_ms, CUevent start, CUevent end) {
  return give(time_ms, end->time_ms - start->time_ms);
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
  const std::string_view start = static_cast<const char*>(image);
  const bool suits = capability() == 90 ? start.starts_with("\177ELF") : start.starts_with("//");
  return suits ? give(module, new CUmod_st) : CUDA_ERROR_INVALID_IMAGE;
}
CUresult cuModuleUnload(CUmodule module) { return destroy(module); }
CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name) {
  return give(kernel, &(module->kernels[name] = {name, module}));
}
CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* bytes, CUmodule module, const char*) {
  *bytes = sizeof module->variable;
  return give(address, reinterpret_cast<CUdeviceptr>(&module->variable));
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction kernel) {
  const std::map<CUfunction_attribute, int> known = {
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, portune::testing::mock_kernel_items},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 0},
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 0},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, 128},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel->dynamic_bytes}};
  return known.contains(attribute) ? give(value, known.at(attribute)) : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute, int value) {
  return attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
             ? give(&kernel->dynamic_bytes, value)
             : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuLaunchKernel(CUfunction kernel, unsigned groups, unsigned, unsigned, unsigned items,
                        unsigned, unsigned, unsigned shared_bytes, CUstream, void** parameters,
                        void**) {
  if (static_cast<int>(shared_bytes) > kernel->dynamic_bytes) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  return kernel->name.starts_with("same_") || kernel->name.starts_with("close_")
             ? compare(parameters)
             : run(*kernel, static_cast<int>(groups * items), parameters);
}

}  // extern "C"

// NOLINTEND(readability-identifier-naming,readability-named-parameter,performance-no-int-to-ptr)
