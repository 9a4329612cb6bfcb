#include "devices/nvml.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/support/shared_library.hpp"

namespace portune::devices {

namespace nvml {

void* entry_point(const char* function) {
  static const SharedLibrary library("libnvidia-ml.so.1");
  if (!library.is_loaded()) {
    throw SystemError(fmt::format("NVIDIA's NVML is not installed ({})", library.error()));
  }
  void* const address = library.symbol<void>(function);
  if (address == nullptr) {
    throw SystemError(fmt::format("NVIDIA's driver is too old to have {}", function));
  }
  return address;
}

void check(int status, const char* function) {
  if (status != success) {
    auto* const explain = reinterpret_cast<const char* (*)(int)>(entry_point("nvmlErrorString"));
    throw SystemError(fmt::format("{} failed: {}", function, explain(status)));
  }
}

Card* find_card(const std::string& bus_address) {
  call("nvmlInit_v2");
  Card* card = nullptr;
  if (status_of("nvmlDeviceGetHandleByPciBusId_v2", bus_address.c_str(), &card) != success) {
    throw SystemError("it is not one of the cards that NVIDIA's NVML knows");
  }
  return card;
}

Card* find_whole_card(const std::string& bus_address) {
  Card* const card = find_card(bus_address);
  unsigned divided = 0;
  unsigned pending = 0;
  if (status_of("nvmlDeviceGetMigMode", card, &divided, &pending) == success && divided != 0) {
    throw SystemError("MIG divides the card, and its sensors see all of the parts together");
  }
  return card;
}

}  // namespace nvml

std::optional<std::uint32_t> nvidia_power_limit(const std::string& bus_address) {
  try {
    unsigned milliwatts = 0;
    nvml::call("nvmlDeviceGetEnforcedPowerLimit", nvml::find_card(bus_address), &milliwatts);
    return milliwatts / 1000;
  } catch (const SystemError&) {
    return std::nullopt;
  }
}

}  // namespace portune::devices
