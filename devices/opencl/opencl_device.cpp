// The OpenCL back end.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <thread>
#include <utility>

#include "core/counters/occupancy.hpp"
#include "core/error.hpp"
#include "devices/backends.hpp"
#include "devices/opencl/arguments.hpp"
#include "devices/opencl/discovery.hpp"
#include "devices/opencl/opencl_memory.hpp"
#include "devices/opencl/opencl_module.hpp"
#include "devices/opencl/service_kernels.hpp"

namespace portune::devices {
namespace opencl {
namespace {

/// Bounds the memory that a run of very many launches holds in events.
constexpr std::size_t most_pending_launches = 1024;

/// PoCL compiles one version for grids narrower than this in every dimension, and one for the rest.
constexpr std::int64_t wide_grid = 65535;

Milliseconds duration_of(const cl::Event& event) {
  const cl_ulong start = event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
  const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
  if (end < start) {
    throw ConfigurationFailure(Status::runtime_failed, "the device's clock ran backwards");
  }
  return std::chrono::duration<cl_ulong, std::nano>(end - start);
}

cl::NDRange to_range(const Extent& extent, const Extent& factor = {}) {
  return {static_cast<std::size_t>(extent.x * factor.x),
          static_cast<std::size_t>(extent.y * factor.y),
          static_cast<std::size_t>(extent.z * factor.z)};
}

class OpenClDevice final : public Device {
 public:
  OpenClDevice(FoundDevice device, Pulse pulse, Purpose purpose)
      : m_device(std::move(device)),
        m_copies_directly(purpose == Purpose::trading_halos && borrows_memory()),
        m_pulse(std::move(pulse)),
        m_context(m_device.handle),
        m_queue(m_context, m_device.handle, CL_QUEUE_PROFILING_ENABLE) {}

  [[nodiscard]] const DeviceInfo& info() const override { return m_device.info; }

  std::unique_ptr<Memory> allocate(std::size_t bytes, std::size_t margin) override {
    return driver_call(
        [&] { return std::make_unique<OpenClMemory>(m_context, bytes, margin, borrows_memory()); });
  }

  Milliseconds write(Memory& memory, std::size_t offset,
                     std::span<const std::byte> source) override {
    return driver_call([&] {
      cl::Event event;
      m_queue.enqueueWriteBuffer(OpenClMemory::of(memory).whole, CL_TRUE, offset, source.size(),
                                 source.data(), nullptr, &event);
      event.wait();
      return duration_of(event);
    });
  }

  Milliseconds read(const Memory& memory, std::size_t offset,
                    std::span<std::byte> destination) override {
    return driver_call([&] {
      cl::Event event;
      m_queue.enqueueReadBuffer(OpenClMemory::of(memory).whole, CL_TRUE, offset, destination.size(),
                                destination.data(), nullptr, &event);
      event.wait();
      return duration_of(event);
    });
  }

  void copy(const Memory& source, Memory& destination) override {
    driver_call([&] {
      const OpenClMemory& from = OpenClMemory::of(source);
      m_queue.enqueueCopyBuffer(from.whole, OpenClMemory::of(destination).whole, 0, 0, from.bytes);
      m_queue.finish();
    });
  }

  void enqueue_write(Memory& memory, std::size_t offset,
                     std::span<const std::byte> source) override {
    const OpenClMemory& to = OpenClMemory::of(memory);
    enqueue_copying([&] { std::memcpy(&to.lent[offset], source.data(), source.size()); },
                    [&] {
                      m_queue.enqueueWriteBuffer(to.whole, CL_FALSE, offset, source.size(),
                                                 source.data());
                    });
  }

  void enqueue_read(const Memory& memory, std::size_t offset,
                    std::span<std::byte> destination) override {
    const OpenClMemory& from = OpenClMemory::of(memory);
    const std::size_t bytes = destination.size();
    enqueue_copying([&] { std::memcpy(destination.data(), &from.lent[offset], bytes); },
                    [&] {
                      m_queue.enqueueReadBuffer(from.whole, CL_FALSE, offset, bytes,
                                                destination.data());
                    });
  }

  void enqueue_copy(const Memory& source, std::size_t from, Memory& destination, std::size_t to,
                    std::size_t bytes) override {
    const OpenClMemory& one = OpenClMemory::of(source);
    const OpenClMemory& other = OpenClMemory::of(destination);
    enqueue_copying([&] { std::memcpy(&other.lent[to], &one.lent[from], bytes); },
                    [&] { m_queue.enqueueCopyBuffer(one.whole, other.whole, from, to, bytes); });
  }

  bool agree(std::span<const Agreement> agreements) override {
    return driver_call([&] { return services().agree(agreements); });
  }

  void flush_cache() override {
    driver_call([&] { services().flush_cache(); });
  }

  std::unique_ptr<Module> build(const Program& program, const std::string& binary,
                                std::string& log) override {
    return checked([&] {
      return std::make_unique<OpenClModule>(m_context, m_device, program, binary, log, m_pulse);
    });
  }

  void enqueue(Module& module, const Launch& launch, std::span<Memory* const> buffers) override {
    checked([&] {
      OpenClModule& program = dynamic_cast<OpenClModule&>(module).version_for(launch);
      cl::Kernel& kernel = program.kernel(launch.kernel);
      set_arguments(kernel, launch, buffers);
      const bool first = program.is_first(stand_in_for(launch));
      // PoCL would abort. NVIDIA refuses cleanly, and at times less than its count suggests.
      if (!is_nvidia(info()) && (first || local_argument_bytes(launch) > 0)) {
        require_local_memory(kernel);
      }
      if (first && info().compiles_at_launch) {
        specialise(kernel, launch);
      } else {
        submit(kernel, launch);
      }
      m_pulse(Activity::running);
      if (m_pending.size() >= most_pending_launches) {
        wait_for_launches();
      }
    });
  }

  Milliseconds finish() override {
    if (std::exchange(m_copying, false)) {
      driver_call([&] { m_queue.finish(); });
    }
    checked([&] { wait_for_launches(); });
    m_finished_times = std::exchange(m_launch_times, {});
    return std::reduce(m_finished_times.begin(), m_finished_times.end());
  }

  [[nodiscard]] std::span<const Milliseconds> launch_times() const override {
    return m_finished_times;
  }

  [[nodiscard]] Launch stand_in_for(const Launch& launch) const override {
    Launch stand_in{
        .program = launch.program, .kernel = launch.kernel, .group_size = launch.group_size};
    for (const auto axis : {&Extent::x, &Extent::y, &Extent::z}) {
      if (launch.groups.*axis * launch.group_size.*axis >= wide_grid) {
        stand_in.groups.*axis = groups_for(wide_grid, launch.group_size.*axis);
        break;
      }
    }
    return stand_in;
  }

 private:
  /// Whether kernels work in the very memory that the runtime is lent, as PoCL's do.
  [[nodiscard]] bool borrows_memory() const {
    return m_device.info.is_cpu() && m_device.info.compiles_at_launch;
  }

  /// Launches drain first, so that a hanging kernel meets its own limit and not the driver's.
  template <class Calls>
  std::invoke_result_t<Calls> driver_call(Calls calls) {
    return checked([&] {
      wait_for_launches();
      m_pulse(Activity::driver);
      return calls();
    });
  }

  /// PoCL wakes all its threads for each command, which takes several times as long as a halo's
  /// copy. So the host copies between its kernels.
  void enqueue_copying(const auto& directly, const auto& by_runtime) {
    if (m_copies_directly) {
      driver_call(directly);
    } else {
      m_copying = true;
      checked(by_runtime);
    }
  }

  ServiceKernels& services() {
    if (!m_services) {
      m_services.emplace(m_context, m_device, m_queue);
    }
    return *m_services;
  }

  void require_local_memory(const cl::Kernel& kernel) const {
    const cl_ulong needed = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(m_device.handle);
    if (needed > info().limits.local_bytes) {
      throw ConfigurationFailure(
          Status::invalid, fmt::format("needs {} bytes of local memory; the device has {}", needed,
                                       info().limits.local_bytes));
    }
  }

  void submit(const cl::Kernel& kernel, const Launch& launch) {
    try {
      cl::Event event;
      m_queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                   to_range(launch.groups, launch.group_size),
                                   to_range(launch.group_size), nullptr, &event);
      m_pending.push_back(std::move(event));
    } catch (const cl::Error& error) {
      // The kernel's limit explains a refusal but cannot predict one: NVIDIA understates it.
      const auto limit = static_cast<std::int64_t>(
          kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_device.handle));
      const auto [x, y, z] = launch.group_size;
      if (error.err() == CL_INVALID_WORK_GROUP_SIZE ||
          (error.err() == CL_OUT_OF_RESOURCES && x * y * z > limit)) {
        throw ConfigurationFailure(
            Status::invalid, fmt::format("kernel '{}' cannot run in work-groups of {}x{}x{} ({})",
                                         launch.kernel, x, y, z, to_text(error)));
      }
      require_local_memory(kernel);
      throw;
    }
  }

  /// Submits, and waits until the runtime has compiled the kernel and started it.
  void specialise(const cl::Kernel& kernel, const Launch& launch) {
    wait_for_launches();
    m_pulse(Activity::specialising);
    submit(kernel, launch);
    m_queue.flush();
    while (m_pending.back().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  /// One at a time, so that each launch gets the whole time limit.
  void wait_for_launches() {
    for (const cl::Event& event : std::exchange(m_pending, {})) {
      m_pulse(Activity::running);
      event.wait();
      m_launch_times.push_back(duration_of(event));
    }
  }

  FoundDevice m_device;
  bool m_copies_directly;
  Pulse m_pulse;
  cl::Context m_context;
  cl::CommandQueue m_queue;
  std::optional<ServiceKernels> m_services;
  std::vector<cl::Event> m_pending;
  /// Whether copies have been queued since the last `finish`.
  bool m_copying = false;
  /// Of the launches that have ended since then, and of those before it.
  std::vector<Milliseconds> m_launch_times;
  std::vector<Milliseconds> m_finished_times;
};

std::vector<DeviceInfo> list_all() {
  std::vector<DeviceInfo> devices;
  for (FoundDevice& found : find_devices()) {
    devices.push_back(std::move(found.info));
  }
  return devices;
}

std::unique_ptr<Device> find_and_open(const DeviceInfo& info, Pulse pulse, Purpose purpose) {
  pulse(Activity::driver);
  try {
    for (FoundDevice& found : find_devices(info.device_class.runtime)) {
      if (found.info.device_class.model == info.device_class.model &&
          found.info.address == info.address) {
        return std::make_unique<OpenClDevice>(std::move(found), std::move(pulse), purpose);
      }
    }
  } catch (const cl::Error& error) {
    throw SystemError("cannot open the device: " + to_text(error));
  }
  throw SystemError("the device is no longer visible");
}

}  // namespace
}  // namespace opencl

Backend opencl_backend() { return {opencl::backend_name, opencl::list_all, opencl::find_and_open}; }

}  // namespace portune::devices
