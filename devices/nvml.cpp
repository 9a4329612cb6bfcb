#include "devices/nvml.hpp"

#include "core/shared_library.hpp"

namespace portune::devices {

std::optional<std::uint32_t> nvidia_power_limit(const std::string& bus_address) {
  constexpr int success = 0;
  static const SharedLibrary nvml("libnvidia-ml.so.1");
  auto* const init = nvml.symbol<int()>("nvmlInit_v2");
  auto* const find = nvml.symbol<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  auto* const limit = nvml.symbol<int(void*, unsigned*)>("nvmlDeviceGetEnforcedPowerLimit");

  void* device = nullptr;
  unsigned milliwatts = 0;
  if (init == nullptr || find == nullptr || limit == nullptr || init() != success ||
      find(bus_address.c_str(), &device) != success || limit(device, &milliwatts) != success) {
    return std::nullopt;
  }
  return milliwatts / 1000;
}

}  // namespace portune::devices
