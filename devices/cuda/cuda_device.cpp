// The CUDA back end.

#include <numeric>
#include <utility>

#include "core/support/wire.hpp"
#include "devices/backends.hpp"
#include "devices/cuda/discovery.hpp"
#include "devices/cuda/launching.hpp"
#include "devices/cuda/nvrtc.hpp"
#include "devices/cuda/service_kernels.hpp"
#include "devices/vendor.hpp"

namespace portune::devices {
namespace cuda {
namespace {

class CudaDevice final : public Device {
 public:
  CudaDevice(DeviceInfo info, Pulse pulse) : m_info(std::move(info)), m_pulse(std::move(pulse)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return m_info; }

  /// Opens the context, the first time.
  Stream& stream() {
    if (!m_stream) {
      m_pulse(Activity::driver);
      m_card = enter_context(m_info);
      m_stream.emplace(m_pulse);
    }
    return *m_stream;
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes, std::size_t margin) override {
    drained_stream();
    return std::make_unique<CudaMemory>(bytes, margin);
  }

  Milliseconds write(Memory& memory, std::size_t offset,
                     std::span<const std::byte> source) override {
    Stream& queue = drained_stream();
    return queue.time_copy([&] {
      driver().write(CudaMemory::of(memory).whole + offset, source.data(), source.size(),
                     queue.handle());
    });
  }

  Milliseconds read(const Memory& memory, std::size_t offset,
                    std::span<std::byte> destination) override {
    Stream& queue = drained_stream();
    return queue.time_copy([&] {
      driver().read(destination.data(), CudaMemory::of(memory).whole + offset, destination.size(),
                    queue.handle());
    });
  }

  void copy(const Memory& source, Memory& destination) override {
    void* queue = drained_stream().handle();
    const CudaMemory& from = CudaMemory::of(source);
    driver().copy(CudaMemory::of(destination).whole, from.whole, from.bytes, queue);
    driver().await_stream(queue);
  }

  void enqueue_write(Memory& memory, std::size_t offset,
                     std::span<const std::byte> source) override {
    driver().write(CudaMemory::of(memory).whole + offset, source.data(), source.size(),
                   stream_for_copying());
  }

  void enqueue_read(const Memory& memory, std::size_t offset,
                    std::span<std::byte> destination) override {
    // A copy to pageable memory waits for the launches anyway, and they have their own time limit.
    drained_stream();
    driver().read(destination.data(), CudaMemory::of(memory).whole + offset, destination.size(),
                  stream_for_copying());
  }

  void enqueue_copy(const Memory& source, std::size_t from, Memory& destination, std::size_t to,
                    std::size_t bytes) override {
    driver().copy(CudaMemory::of(destination).whole + to, CudaMemory::of(source).whole + from,
                  bytes, stream_for_copying());
  }

  bool agree(std::span<const Agreement> agreements) override {
    return services().agree(agreements);
  }

  void flush_cache() override { services().flush_cache(); }

  std::unique_ptr<Module> build(const Program& program, const std::string& binary,
                                std::string& log) override {
    m_pulse(Activity::compiling);
    auto module = std::make_unique<CudaModule>(
        m_info, binary.empty() ? compile(program, toolchain_of(m_info.device_class), log)
                               : wire::decode<Image>(binary));
    // Translating PTX belongs under the compiler's time limit, and not a launch's.
    if (m_stream) {
      module->load();
    }
    return module;
  }

  void enqueue(Module& module, const Launch& launch, std::span<Memory* const> buffers) override {
    cuda::enqueue(stream(), dynamic_cast<CudaModule&>(module), launch, buffers, m_info.limits);
  }

  Milliseconds finish() override {
    if (std::exchange(m_copying, false)) {
      driver().await_stream(drained_stream().handle());
    }
    m_finished_times = stream().take_launch_times();
    return std::reduce(m_finished_times.begin(), m_finished_times.end());
  }

  [[nodiscard]] std::span<const Milliseconds> launch_times() const override {
    return m_finished_times;
  }

  [[nodiscard]] Launch stand_in_for(const Launch& launch) const override {
    return {.program = launch.program, .kernel = launch.kernel, .group_size = launch.group_size};
  }

 private:
  /// Launches drain first, so that a hanging kernel meets its own limit and not the driver's.
  Stream& drained_stream() {
    stream().wait_for_launches();
    m_pulse(Activity::driver);
    return stream();
  }

  void* stream_for_copying() {
    m_copying = true;
    return stream().handle();
  }

  ServiceKernels& services() {
    void* queue = drained_stream().handle();
    if (!m_services) {
      m_services.emplace(m_info, m_card, queue);
    }
    return *m_services;
  }

  DeviceInfo m_info;
  Pulse m_pulse;
  int m_card = 0;
  /// Whether copies have been queued since the last `finish`.
  bool m_copying = false;
  /// Of the launches before it.
  std::vector<Milliseconds> m_finished_times;
  std::optional<Stream> m_stream;
  std::optional<ServiceKernels> m_services;
};

/// Leaves the card's context current on this thread. For compiling, the driver is left alone until
/// something other than a build is asked for.
std::unique_ptr<Device> open_card(const DeviceInfo& info, Pulse pulse, Purpose purpose) {
  auto device = std::make_unique<CudaDevice>(info, std::move(pulse));
  if (purpose != Purpose::compiling) {
    device->stream();
  }
  return device;
}

}  // namespace
}  // namespace cuda

Backend cuda_backend() { return {cuda_backend_name, cuda::find_devices, cuda::open_card}; }

}  // namespace portune::devices
