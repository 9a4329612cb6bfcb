#include "devices/backends.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/support/environment.hpp"
#include "devices/nvml.hpp"
#include "devices/vendor.hpp"

namespace portune::devices {

namespace {

constexpr int keep = 0;
constexpr int overwrite = 1;

}  // namespace

void configure_runtimes(const std::filesystem::path& scratch) {
  // The caches default to the home folder, which is shared, slow and has a quota. Built programs
  // reach the executor through them, so PoCL's must be on.
  const bool cache_is_off = environment_variable("POCL_KERNEL_CACHE") == "0";
  setenv("POCL_CACHE_DIR", (scratch / "pocl").c_str(), cache_is_off ? overwrite : keep);
  setenv("POCL_KERNEL_CACHE", "1", overwrite);
  setenv("CUDA_CACHE_PATH", (scratch / "nvidia").c_str(), keep);
  // It would pin threads to the machine's first cores, whatever the job was granted.
  unsetenv("POCL_AFFINITY");
}

void set_cpu_threads(std::uint32_t count) {
  // PoCL ignores the core mask. It renamed the variable in version 4.
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
    setenv(name, std::to_string(count).c_str(), overwrite);
  }
}

void configure_for_compiling() {
  set_cpu_threads(1);
  // NVIDIA's driver opens and closes contexts one at a time, mostly setting up their queues.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", overwrite);
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  for (const Backend& backend : all_backends()) {
    std::ranges::move(backend.list(), std::back_inserter(devices));
  }
  for (DeviceInfo& device : devices) {
    if (is_nvidia(device)) {
      device.device_class.power_limit_w = nvidia_power_limit(device.bus_address).value_or(0);
    }
  }
  return devices;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info, Pulse pulse, Purpose purpose) {
  for (const Backend& backend : all_backends()) {
    if (backend.name == info.device_class.backend) {
      return backend.open(info, std::move(pulse), purpose);
    }
  }
  throw SystemError("this build has no back end named '" + info.device_class.backend + "'");
}

}  // namespace portune::devices
