#include "devices/cuda/service_kernels.hpp"

#include <array>

#include "devices/cuda/nvrtc.hpp"
#include "devices/rounding_margin.hpp"

namespace portune::devices::cuda {
namespace {

constexpr const char* source = R"(
template <class T> bool same(T actual, T expected, double, double) { return actual == expected; }

// No comparison with a NaN or between infinities holds, so those are left to the host.
template <class T> bool close(T actual, T expected, double absolute, double relative) {
  const T error = fabs(actual - expected);
  return error <= T(absolute) + T(relative) * fabs(expected) && error < INFINITY;
}

#define COMPARE(name, T, agree)                                                         \
  extern "C" __global__ void name(const T* actual, const T* expected, size_t bytes,     \
                                  double absolute, double relative, int* differs) {     \
    bool all = true;                                                                    \
    const size_t stride = size_t(gridDim.x) * blockDim.x;                               \
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes / sizeof(T); i += stride) \
      all &= agree(actual[i], expected[i], absolute, relative);                         \
    if (!all) *differs = 1;                                                             \
  }

COMPARE(same_bytes, unsigned char, same)
COMPARE(same_words, unsigned, same)
COMPARE(close_floats, float, close)
COMPARE(close_doubles, double, close)
)";

Image build(const DeviceInfo& device) {
  std::string unused_log;
  return compile({.source = source}, toolchain_of(device.device_class), unused_log);
}

const char* kernel_for(const Agreement& agreement) {
  if (agreement.slack && agreement.slack->type == ElementType::float32) {
    return "close_floats";
  }
  if (agreement.slack && agreement.slack->type == ElementType::float64) {
    return "close_doubles";
  }
  return (agreement.offset | agreement.bytes) % sizeof(unsigned) == 0 ? "same_words" : "same_bytes";
}

}  // namespace

ServiceKernels::ServiceKernels(const DeviceInfo& device, int card, void* stream)
    : m_device(device), m_card(card), m_stream(stream), m_module(device, build(device)) {}

bool ServiceKernels::agree(std::span<const Agreement> agreements) {
  driver().fill_words(m_differs.whole, 0, 1, m_stream);
  for (const Agreement& agreement : agreements) {
    enqueue(agreement);
  }
  int differs = 1;
  driver().read(&differs, m_differs.whole, sizeof differs, m_stream);
  driver().await_stream(m_stream);
  return differs == 0;
}

void ServiceKernels::flush_cache() {
  if (!m_ballast) {
    // The cache does not simply evict its oldest line, so once its size would not do.
    constexpr std::size_t times_over = 5;
    const auto cache = static_cast<std::size_t>(attribute_of(m_card, CardAttribute::cache_bytes));
    m_ballast.emplace(times_over * cache);
    driver().fill_words(m_ballast->whole, 1, m_ballast->bytes / sizeof(unsigned), m_stream);
  }
  // Reading leaves clean lines, whose eviction costs the timed kernel nothing.
  enqueue({.actual = &*m_ballast, .expected = &*m_ballast, .bytes = m_ballast->bytes});
  driver().await_stream(m_stream);
}

void ServiceKernels::enqueue(const Agreement& agreement) {
  const Agreement::Slack slack = agreement.slack.value_or(Agreement::Slack());
  Address actual = CudaMemory::of(*agreement.actual).whole + agreement.offset;
  Address expected = CudaMemory::of(*agreement.expected).whole + agreement.offset;
  std::size_t bytes = agreement.bytes;
  double absolute = slack.absolute * rounding_margin;
  double relative = slack.relative * rounding_margin;
  std::array<void*, 6> parameters = {&actual,   &expected, &bytes,
                                     &absolute, &relative, &m_differs.whole};
  driver().launch(m_module.kernel(kernel_for(agreement)).handle,
                  8 * m_device.device_class.compute_units, 1, 1, 256, 1, 1, 0, m_stream,
                  parameters.data(), nullptr);
}

}  // namespace portune::devices::cuda
