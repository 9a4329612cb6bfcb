// What can be found out about a device without a problem to run.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "core/device.hpp"
#include "devices/cores.hpp"
#include "devices/instruments/instrument.hpp"

namespace portune::worker {

enum class Scrutiny : std::uint8_t {
  /// Which counters it has.
  offers,
  /// Its attributes too, from the cache if they are there.
  probe,
  /// Its attributes too, measured afresh.
  fresh_probe,
};

struct Examination {
  std::vector<devices::Offer> offers;
  /// core/counters/attributes.hpp names them. Empty unless it was probed.
  std::vector<Counter> attributes;
  /// Whether they come from an earlier probe.
  bool cached = false;
  /// What went wrong, if anything did. Whatever was found out all the same stands.
  std::string trouble;

  static auto fields(auto& self) {
    return std::tie(self.offers, self.attributes, self.cached, self.trouble);
  }
};

namespace request {

/// Gets an Examination.
struct Examine {
  DeviceInfo device;
  Scrutiny scrutiny = Scrutiny::offers;
  /// What it takes to get the device to itself: as in PlacedDevice, Placement and Turns.
  std::uint32_t card = 0;
  devices::Cores host_cores;
  std::string turns_file;

  static auto fields(auto& self) {
    return std::tie(self.device, self.scrutiny, self.card, self.host_cores, self.turns_file);
  }
};

}  // namespace request

/// Opens the device and waits for turns, so only a child process calls it.
[[nodiscard]] Examination examine(const request::Examine& request, const Pulse& pulse);

}  // namespace portune::worker
