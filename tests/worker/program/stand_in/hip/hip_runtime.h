// As much of HIP as the example uses. A launch is a loop on the host.
#pragma once

#include <cstdlib>
#include <cstring>
#include <ctime>

#define __global__
#define hipLaunchKernelGGL(kernel, blocks, threads, shared, stream, ...) \
  for (blockIdx.x = 0; blockIdx.x < (blocks); ++blockIdx.x)              \
    for (threadIdx.x = 0; threadIdx.x < (threads); ++threadIdx.x)        \
  kernel(__VA_ARGS__)

enum hipError_t { hipSuccess };
enum hipMemcpyKind { hipMemcpyHostToDevice, hipMemcpyDeviceToHost };
using hipEvent_t = timespec*;
static struct {
  unsigned x;
} blockIdx, threadIdx;

inline const char* hipGetErrorString(hipError_t) { return "no error"; }
inline hipError_t hipGetLastError() { return hipSuccess; }
inline hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }

template <class T>
hipError_t hipMalloc(T** memory, std::size_t bytes) {
  *memory = static_cast<T*>(std::malloc(bytes));
  return hipSuccess;
}

inline hipError_t hipMemcpy(void* to, const void* from, std::size_t bytes, hipMemcpyKind) {
  std::memcpy(to, from, bytes);
  return hipSuccess;
}

inline hipError_t hipEventCreate(hipEvent_t* event) { return hipMalloc(event, sizeof(timespec)); }

inline hipError_t hipEventRecord(hipEvent_t event) {
  clock_gettime(CLOCK_MONOTONIC, event);
  return hipSuccess;
}

inline hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  *milliseconds = (stop->tv_sec - start->tv_sec) * 1e3f + (stop->tv_nsec - start->tv_nsec) / 1e6f;
  return hipSuccess;
}
