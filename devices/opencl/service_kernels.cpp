#include "devices/opencl/service_kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "devices/opencl/opencl_memory.hpp"
#include "devices/rounding_margin.hpp"

namespace portune::devices::opencl {
namespace {

constexpr const char* source = R"(
// A CPU thread wants a contiguous share that it can vectorise; GPU threads want to interleave.
#if CONTIGUOUS
#define FOR_MY_ELEMENTS(i)                                      \
  const ulong share = (end - begin) / get_global_size(0) + 1;   \
  const ulong first = begin + share * get_global_id(0);         \
  const ulong last = min(end, first + share);                   \
  for (ulong i = first; i < last; ++i)
#else
#define FOR_MY_ELEMENTS(i) \
  for (ulong i = begin + get_global_id(0); i < end; i += get_global_size(0))
#endif

#define ARGUMENTS(T) \
  __global const T* actual, __global const T* expected, ulong begin, ulong end, __global int* differs

#define SAME(name, T)                                   \
  __kernel void name(ARGUMENTS(T)) {                    \
    T bits = 0;                                         \
    FOR_MY_ELEMENTS(i) bits |= actual[i] ^ expected[i]; \
    if (bits) *differs = 1;                             \
  }

// No comparison with a NaN or between infinities holds, so those are left to the host.
#define CLOSE(name, T)                                                                   \
  __kernel void name(ARGUMENTS(T), T absolute, T relative) {                             \
    int far = 0;                                                                         \
    FOR_MY_ELEMENTS(i) {                                                                 \
      const T error = fabs(actual[i] - expected[i]);                                     \
      far |= !((error <= absolute + relative * fabs(expected[i])) & (error < INFINITY)); \
    }                                                                                    \
    if (far) *differs = 1;                                                               \
  }

SAME(same_bytes, uchar)
SAME(same_words, uint)
CLOSE(close_floats, float)
#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
CLOSE(close_doubles, double)
#endif
)";

bool has_doubles(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos;
}

cl::Program build(const cl::Context& context, const FoundDevice& device) {
  const std::string options = fmt::format("-DCONTIGUOUS={:d} -DDOUBLES={:d}", device.info.is_cpu(),
                                          has_doubles(device.handle));
  const Build built = build_program(context, device.handle, source, "", options);
  if (built.code != CL_SUCCESS) {
    throw cl::Error(built.code, "clBuildProgram");
  }
  return built.program;
}

template <class Real>
cl::Kernel& with_slack(cl::Kernel& kernel, const Agreement::Slack& slack) {
  kernel.setArg(5, static_cast<Real>(slack.absolute * rounding_margin));
  kernel.setArg(6, static_cast<Real>(slack.relative * rounding_margin));
  return kernel;
}

}  // namespace

ServiceKernels::ServiceKernels(const cl::Context& context, const FoundDevice& device,
                               cl::CommandQueue queue)
    : m_device(device),
      m_queue(std::move(queue)),
      m_program(build(context, device)),
      m_differs(context, CL_MEM_READ_WRITE, sizeof(cl_int)),
      m_same_bytes(m_program, "same_bytes"),
      m_same_words(m_program, "same_words"),
      m_close_floats(m_program, "close_floats") {
  if (has_doubles(device.handle)) {
    m_close_doubles.emplace(m_program, "close_doubles");
  }
}

bool ServiceKernels::agree(std::span<const Agreement> agreements) {
  m_queue.enqueueFillBuffer(m_differs, cl_int{0}, 0, sizeof(cl_int));
  for (const Agreement& agreement : agreements) {
    enqueue_comparison(agreement);
  }
  cl_int differs = 1;
  m_queue.enqueueReadBuffer(m_differs, CL_TRUE, 0, sizeof differs, &differs);
  return differs == 0;
}

void ServiceKernels::flush_cache() {
  // NVIDIA reports its first-level caches as the cache size, hence the floor.
  constexpr cl_ulong floor = cl_ulong{256} << 20U;
  const cl_ulong reported = m_device.handle.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
  const std::size_t bytes =
      std::min(std::max(2 * reported, floor), m_device.info.limits.allocation_bytes) / 4 * 4;
  if (!m_ballast) {
    m_ballast.emplace(m_queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
    m_queue.enqueueFillBuffer(*m_ballast, cl_uint{1}, 0, bytes);
  }
  // Reading leaves clean lines, whose eviction costs the timed kernel nothing, on every core.
  enqueue(m_same_words, *m_ballast, *m_ballast, 0, bytes / sizeof(cl_uint));
  m_queue.finish();
}

void ServiceKernels::enqueue_comparison(const Agreement& agreement) {
  const auto compare = [&](cl::Kernel& kernel, std::size_t element_bytes) {
    enqueue(kernel, OpenClMemory::of(*agreement.actual).whole,
            OpenClMemory::of(*agreement.expected).whole, agreement.offset / element_bytes,
            agreement.bytes / element_bytes);
  };
  const std::optional<Agreement::Slack>& slack = agreement.slack;
  if (slack && slack->type == ElementType::float32) {
    compare(with_slack<cl_float>(m_close_floats, *slack), sizeof(cl_float));
  } else if (slack && slack->type == ElementType::float64 && m_close_doubles) {
    compare(with_slack<cl_double>(*m_close_doubles, *slack), sizeof(cl_double));
  } else if (agreement.offset % sizeof(cl_uint) == 0 && agreement.bytes % sizeof(cl_uint) == 0) {
    compare(m_same_words, sizeof(cl_uint));
  } else {
    compare(m_same_bytes, 1);
  }
}

void ServiceKernels::enqueue(cl::Kernel& kernel, const cl::Buffer& first, const cl::Buffer& second,
                             std::size_t begin, std::size_t count) {
  kernel.setArg(0, first);
  kernel.setArg(1, second);
  kernel.setArg(2, cl_ulong{begin});
  kernel.setArg(3, cl_ulong{begin + count});
  kernel.setArg(4, m_differs);
  const DeviceInfo& info = m_device.info;
  const auto group = static_cast<std::size_t>(
      info.is_cpu() ? 1 : std::min<std::int64_t>(256, info.limits.group_size.x));
  const std::size_t groups = std::size_t{8} * info.device_class.compute_units;
  m_queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(groups * group),
                               cl::NDRange(group));
}

}  // namespace portune::devices::opencl
