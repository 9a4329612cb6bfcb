#include "devices/backends.hpp"

#include <cstdlib>
#include <string>
#include <utility>

#include "core/environment.hpp"
#include "devices/nvml.hpp"
#include "devices/opencl/discovery.hpp"
#include "devices/opencl/opencl_device.hpp"

namespace portune::devices {

void configure_runtimes(const std::filesystem::path& scratch, std::uint32_t cpu_threads) {
  constexpr int keep = 0;
  constexpr int overwrite = 1;

  // The caches default to the home folder, which is shared, slow and has a quota. Built programs
  // reach the executor through them, so PoCL's must be on.
  const bool cache_is_off = environment_variable("POCL_KERNEL_CACHE") == "0";
  setenv("POCL_CACHE_DIR", (scratch / "pocl").c_str(), cache_is_off ? overwrite : keep);
  setenv("POCL_KERNEL_CACHE", "1", overwrite);
  setenv("CUDA_CACHE_PATH", (scratch / "nvidia").c_str(), keep);

  // PoCL ignores the core mask: it starts a thread for each of the machine's cores, and can be
  // told to pin them there. The variable was renamed in version 4.
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
    setenv(name, std::to_string(cpu_threads).c_str(), overwrite);
  }
  unsetenv("POCL_AFFINITY");
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (opencl::FoundDevice& found : opencl::find_devices()) {
    if (opencl::is_nvidia(found.info)) {
      found.info.device_class.power_limit_w =
          nvidia_power_limit(found.info.bus_address).value_or(0);
    }
    devices.push_back(std::move(found.info));
  }
  return devices;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info, Pulse pulse) {
  return opencl::open(info, std::move(pulse));
}

}  // namespace portune::devices
