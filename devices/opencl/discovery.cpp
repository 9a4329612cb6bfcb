#include "devices/opencl/discovery.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <optional>

#include "core/support/environment.hpp"
#include "core/support/text.hpp"

namespace portune::devices::opencl {
namespace {

// Vendors' queries that older headers lack.
constexpr cl_device_info nvidia_major = 0x4000;
constexpr cl_device_info nvidia_minor = 0x4001;
constexpr cl_device_info nvidia_bus = 0x4008;
constexpr cl_device_info nvidia_slot = 0x4009;
constexpr cl_device_info nvidia_domain = 0x400A;
constexpr cl_device_info amd_topology = 0x4037;
constexpr cl_device_info amd_board_name = 0x4038;
constexpr const char* nvidia = "cl_nv_device_attribute_query";

/// Asks only if the device has the extension, since runtimes reuse each other's numbers.
template <class T>
std::optional<T> query(const cl::Device& device, const char* extension, cl_device_info name) {
  T value{};
  const bool known = device.getInfo<CL_DEVICE_EXTENSIONS>().find(extension) != std::string::npos &&
                     clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) == CL_SUCCESS;
  return known ? std::optional(value) : std::nullopt;
}

std::string format_bus(unsigned domain, unsigned bus, unsigned slot, unsigned function) {
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, slot, function);
}

std::string bus_address(const cl::Device& device) {
  if (const auto pci = query<cl_device_pci_bus_info_khr>(device, "cl_khr_pci_bus_info",
                                                         CL_DEVICE_PCI_BUS_INFO_KHR)) {
    return format_bus(pci->pci_domain, pci->pci_bus, pci->pci_device, pci->pci_function);
  }
  if (const auto bus = query<cl_uint>(device, nvidia, nvidia_bus)) {
    const cl_uint slot = query<cl_uint>(device, nvidia, nvidia_slot).value_or(0);
    return format_bus(query<cl_uint>(device, nvidia, nvidia_domain).value_or(0), *bus, slot >> 3U,
                      slot & 7U);
  }
  // AMD's structure ends in the bus, the slot and the function.
  if (const auto bytes =
          query<std::array<cl_uchar, 24>>(device, "cl_amd_device_attribute_query", amd_topology)) {
    return format_bus(0, (*bytes)[21], (*bytes)[22], (*bytes)[23]);
  }
  return {};
}

std::string uuid(const cl::Device& device) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  const auto bytes = query<Uuid>(device, "cl_khr_device_uuid", CL_DEVICE_UUID_KHR);
  return bytes && *bytes != Uuid{} ? fmt::format("{:02x}", fmt::join(*bytes, "")) : "";
}

/// For a runtime that gives neither UUID nor bus: the name that its vendor's mask has for the card.
std::string positional_address(const cl::Device& device, std::size_t index) {
  const std::map<cl_uint, const char*> masks_by_vendor = {{0x10DE, "CUDA_VISIBLE_DEVICES"},
                                                          {0x1002, "ROCR_VISIBLE_DEVICES"},
                                                          {0x8086, "ZE_AFFINITY_MASK"}};
  const auto variable = masks_by_vendor.find(device.getInfo<CL_DEVICE_VENDOR_ID>());
  const std::string mask =
      variable != masks_by_vendor.end() ? environment_variable(variable->second).value_or("") : "";
  const std::vector<std::string_view> cards = split(mask, ',');
  return !mask.empty() && index < cards.size() ? std::string(cards[index]) : std::to_string(index);
}

std::string model(const cl::Device& device) {
  // AMD's device name is the architecture, which different cards share.
  const auto board =
      query<std::array<char, 256>>(device, "cl_amd_device_attribute_query", amd_board_name);
  return boost::trim_copy(board && board->front() != '\0' ? std::string(board->data())
                                                          : device.getInfo<CL_DEVICE_NAME>());
}

DeviceKind kind(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_CPU) != 0) {
    return DeviceKind::cpu;
  }
  return (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceKind::gpu : DeviceKind::accelerator;
}

DeviceLimits limits(const cl::Device& device) {
  const std::vector<std::size_t> sizes = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  const auto size = [&](std::size_t axis) { return static_cast<std::int64_t>(sizes.at(axis)); };
  return {.group_items = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
          .group_size = {size(0), size(1), size(2)},
          .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()};
}

/// OpenCL has no query for these, but they follow from NVIDIA's compute capability.
std::optional<UnitLimits> unit_limits(const cl::Device& device) {
  struct Generation {
    std::int64_t items;
    std::int64_t groups;
    std::int64_t local_kib;
  };
  const std::map<cl_uint, Generation> by_capability = {
      {50, {2048, 32, 64}},  {52, {2048, 32, 96}},   {61, {2048, 32, 96}},   {70, {2048, 32, 96}},
      {75, {1024, 16, 64}},  {80, {2048, 32, 164}},  {86, {1536, 16, 100}},  {89, {1536, 24, 100}},
      {90, {2048, 32, 228}}, {100, {2048, 32, 228}}, {103, {2048, 32, 228}}, {120, {1536, 24, 100}},
      {121, {1536, 24, 100}}};
  const cl_uint major = query<cl_uint>(device, nvidia, nvidia_major).value_or(0);
  const cl_uint minor = query<cl_uint>(device, nvidia, nvidia_minor).value_or(0);
  const auto known = by_capability.find(10 * major + minor);
  if (known == by_capability.end()) {
    return std::nullopt;
  }
  return UnitLimits{.batch_width = 32,
                    .items = known->second.items,
                    .groups = known->second.groups,
                    .registers = 65536,
                    .local_bytes = known->second.local_kib * 1024,
                    .reserved_local_bytes = major >= 8 ? 1024 : 0};
}

DeviceInfo describe(const cl::Device& device, const std::string& runtime, std::size_t index) {
  DeviceInfo info{.device_class = {.model = model(device),
                                   .kind = kind(device),
                                   .backend = backend_name,
                                   .runtime = runtime,
                                   .driver = device.getInfo<CL_DRIVER_VERSION>(),
                                   .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()},
                  .address = "cpu",
                  .limits = limits(device)};
  if (info.is_cpu()) {
    info.compiles_at_launch = runtime == "Portable Computing Language";
    return info;
  }
  info.unit = unit_limits(device);
  info.bus_address = bus_address(device);
  info.address = uuid(device);
  if (info.address.empty()) {
    info.address = info.bus_address.empty() ? positional_address(device, index) : info.bus_address;
  }
  return info;
}

std::vector<cl::Platform> platforms() {
  std::vector<cl::Platform> found;
  try {
    cl::Platform::get(&found);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
      throw;
    }
  }
  return found;
}

}  // namespace

std::vector<FoundDevice> find_devices(const std::optional<std::string>& runtime) {
  std::vector<FoundDevice> found;
  for (const cl::Platform& platform : platforms()) {
    try {
      const std::string name = platform.getInfo<CL_PLATFORM_NAME>();
      if (runtime && name != *runtime) {
        continue;
      }
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (std::size_t index = 0; index < devices.size(); ++index) {
        const cl::Device& device = devices[index];
        if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE &&
            device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE) {
          found.push_back({device, describe(device, name, index)});
        }
      }
    } catch (const cl::Error&) {
      // One image often serves a whole cluster, so a driver without its hardware is normal.
      continue;
    }
  }
  return found;
}

}  // namespace portune::devices::opencl
