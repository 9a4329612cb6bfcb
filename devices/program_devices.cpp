#include "devices/program_devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "core/support/environment.hpp"
#include "core/support/shared_library.hpp"
#include "core/support/text.hpp"
#include "devices/vendor.hpp"

namespace portune::devices {
namespace {

SharedLibrary load_hip() {
  const std::string name = "libamdhip64.so";
  SharedLibrary on_path(name);
  return on_path.is_loaded()
             ? on_path
             : SharedLibrary(environment_variable("ROCM_PATH").value_or("/opt/rocm") + "/lib/" +
                             name);
}

std::string hip_name_of(const DeviceInfo& device) {
  const std::vector<DeviceInfo> cards = hip_cards();
  const auto card = std::ranges::find(cards, device.address, &DeviceInfo::address);
  if (card == cards.end()) {
    throw SystemError("the device is no longer visible");
  }
  const auto number = static_cast<std::size_t>(card - cards.begin());
  // If either has chosen this rank's cards, HIP has numbered them in its order.
  for (const char* variable : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (const std::string chosen = environment_variable(variable).value_or(""); !chosen.empty()) {
      return std::string(split(chosen, ',').at(number));
    }
  }
  return std::to_string(number);
}

std::string cuda_name_of(const DeviceInfo& device) {
  const std::string& uuid = device.address;
  const bool is_slice = device.device_class.model.find(" MIG ") != std::string::npos;
  return fmt::format("{}-{}-{}-{}-{}-{}", is_slice ? "MIG" : "GPU", uuid.substr(0, 8),
                     uuid.substr(8, 4), uuid.substr(12, 4), uuid.substr(16, 4), uuid.substr(20));
}

}  // namespace

DeviceInfo program_cpu(std::string model) {
  return {.device_class = {.model = std::move(model),
                           .kind = DeviceKind::cpu,
                           .backend = program_backend,
                           .runtime = runtime_for(ProgramTarget::cpu)},
          .address = "cpu"};
}

std::vector<DeviceInfo> cuda_cards(std::span<const DeviceInfo> kernel_devices) {
  std::vector<DeviceInfo> cards;
  for (const DeviceInfo& device : kernel_devices) {
    if (is_driven_by_cuda(device)) {
      DeviceInfo& card = cards.emplace_back(device);
      card.device_class.backend = program_backend;
      card.device_class.runtime = runtime_for(ProgramTarget::cuda);
      card.language = {};
      card.compiles_offline = false;
    }
  }
  return cards;
}

std::vector<DeviceInfo> hip_cards() {
  const SharedLibrary hip = load_hip();
  // Each returns 0 if it succeeds.
  const auto count_cards = hip.symbol<int(int*)>("hipGetDeviceCount");
  const auto get_version = hip.symbol<int(int*)>("hipRuntimeGetVersion");
  const auto get_name = hip.symbol<int(char*, int, int)>("hipDeviceGetName");
  const auto get_bus = hip.symbol<int(char*, int, int)>("hipDeviceGetPCIBusId");
  int count = 0;
  int version = 0;
  if (count_cards == nullptr || get_version == nullptr || get_name == nullptr ||
      get_bus == nullptr || count_cards(&count) != 0 || get_version(&version) != 0) {
    return {};
  }
  std::vector<DeviceInfo> cards;
  for (int card = 0; card < count; ++card) {
    constexpr int longest = 255;
    std::array<char, longest + 1> name{};
    std::array<char, longest + 1> bus{};
    if (get_name(name.data(), longest, card) != 0 || get_bus(bus.data(), longest, card) != 0) {
      break;
    }
    cards.push_back({.device_class = {.model = name.data(),
                                      .kind = DeviceKind::gpu,
                                      .backend = program_backend,
                                      .runtime = runtime_for(ProgramTarget::hip),
                                      .driver = std::to_string(version)},
                     .address = bus.data(),
                     .bus_address = bus.data()});
  }
  return cards;
}

std::map<std::string, std::string> variables_for(const DeviceInfo& device) {
  if (device.is_cpu()) {
    return {{"OMP_NUM_THREADS", std::to_string(device.device_class.compute_units)}};
  }
  if (device.device_class.runtime == runtime_for(ProgramTarget::cuda)) {
    return {{"CUDA_VISIBLE_DEVICES", cuda_name_of(device)}};
  }
  // HIP reads both, and some libraries refuse two that disagree.
  const std::string name = hip_name_of(device);
  return {{"HIP_VISIBLE_DEVICES", name}, {"CUDA_VISIBLE_DEVICES", name}};
}

}  // namespace portune::devices
