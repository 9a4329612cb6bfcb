#include "devices/cuda/discovery.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "devices/cuda/driver.hpp"
#include "devices/cuda/nvrtc.hpp"
#include "devices/cuda/toolkit.hpp"
#include "devices/vendor.hpp"

namespace portune::devices::cuda {
namespace {

std::vector<int> visible_cards() {
  driver().init(0);
  int count = 0;
  driver().card_count(&count);
  std::vector<int> cards;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    driver().card_at(&cards.emplace_back(), ordinal);
  }
  return cards;
}

std::string uuid_of(int card) {
  Uuid bytes{};
  driver().card_uuid(&bytes, card);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string model_of(int card) {
  std::array<char, 256> name{};
  driver().card_name(name.data(), static_cast<int>(name.size()), card);
  return name.data();
}

/// The library's file is named after the release, as in libcuda.so.580.95.05. The API tells only
/// the version of CUDA, which many releases share.
std::string release_of_driver(int version) {
  const std::string file = file_defining(driver().library, "cuInit").filename();
  const std::string_view stem = "libcuda.so.";
  return file.starts_with(stem) && file != Driver::soname
             ? file.substr(stem.size())
             : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

DeviceInfo describe(int card, const std::string& software) {
  const auto get = [card](CardAttribute attribute) { return attribute_of(card, attribute); };
  using enum CardAttribute;
  std::size_t memory_bytes = 0;
  driver().card_memory(&memory_bytes, card);
  return {.device_class = {.model = model_of(card),
                           .kind = DeviceKind::gpu,
                           .backend = cuda_backend_name,
                           .runtime = "NVIDIA CUDA",
                           .driver = software,
                           .compute_units = static_cast<std::uint32_t>(get(units))},
          .address = uuid_of(card),
          .bus_address =
              fmt::format("{:04x}:{:02x}:{:02x}.0", get(pci_domain), get(pci_bus), get(pci_slot)),
          .limits = {.group_items = get(group_items),
                     .group_size = {get(group_size_x), get(group_size_y), get(group_size_z)},
                     .local_bytes = static_cast<std::uint64_t>(get(most_shared_bytes)),
                     .allocation_bytes = memory_bytes,
                     .memory_bytes = memory_bytes},
          .unit = UnitLimits{.batch_width = get(warp_size),
                             .items = get(unit_items),
                             .groups = get(unit_groups),
                             .registers = get(unit_registers),
                             .local_bytes = get(unit_shared_bytes),
                             .reserved_local_bytes = get(reserved_shared_bytes)},
          .language = Language::cuda,
          .compiles_offline = true};
}

}  // namespace

std::vector<DeviceInfo> find_devices() {
  std::vector<DeviceInfo> found;
  try {
    for (const int card : visible_cards()) {
      int version = 0;
      driver().version(&version);
      const int capability = 10 * attribute_of(card, CardAttribute::capability_major) +
                             attribute_of(card, CardAttribute::capability_minor);
      if (const std::optional<Toolchain> toolchain = choose_toolchain(version / 1000, capability)) {
        found.push_back(describe(card, release_of_driver(version) + ", " + to_text(*toolchain)));
      }
    }
  } catch (const std::runtime_error&) {
    // One image often serves a whole cluster, so a driver without its hardware is normal.
    return found;
  }
  return found;
}

int enter_context(const DeviceInfo& info) {
  try {
    for (const int card : visible_cards()) {
      if (uuid_of(card) == info.address) {
        void* context = nullptr;
        driver().retain_context(&context, card);
        driver().set_context(context);
        return card;
      }
    }
  } catch (const ConfigurationFailure& error) {
    throw SystemError(fmt::format("cannot open the device: {}", error.what()));
  }
  throw SystemError("the device is no longer visible");
}

}  // namespace portune::devices::cuda
