// The energy counter of NVIDIA's cards, from Volta on.

#include <tuple>

#include "devices/instruments/energy_meter.hpp"
#include "devices/instruments/sources.hpp"
#include "devices/nvml.hpp"

namespace portune::devices {
namespace {

constexpr const char* nvml_name = "nvml";

class NvmlSensor final : public EnergySensor {
 public:
  explicit NvmlSensor(const DeviceInfo& device)
      : m_card(nvml::find_whole_card(device.bus_address)) {
    // An older card refuses.
    std::ignore = joules();
  }

  double joules() override {
    unsigned long long millijoules = 0;
    nvml::call("nvmlDeviceGetTotalEnergyConsumption", m_card, &millijoules);
    return static_cast<double>(millijoules) / 1000;
  }

  [[nodiscard]] Seconds step() const override { return Milliseconds(100); }

  std::optional<double> celsius() override {
    constexpr int on_die = 0;
    unsigned degrees = 0;
    return nvml::status_of("nvmlDeviceGetTemperature", m_card, on_die, &degrees) == nvml::success
               ? std::optional<double>(degrees)
               : std::nullopt;
  }

 private:
  nvml::Card* m_card;
};

}  // namespace

Source nvml_energy_source() {
  return {.name = nvml_name,
          .kind = Source::Kind::meter,
          .counters = {energy_counter, power_counter, temperature_counter},
          .suits = [](const DeviceInfo& device) { return !device.is_cpu(); },
          .open =
              [](const DeviceInfo& device) {
                return make_meter(nvml_name, std::make_unique<NvmlSensor>(device));
              }};
}

}  // namespace portune::devices
