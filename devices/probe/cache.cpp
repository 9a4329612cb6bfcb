#include "devices/probe/cache.hpp"

#include <fmt/core.h>

#include <system_error>
#include <tuple>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/environment.hpp"
#include "core/support/file_io.hpp"
#include "core/support/wire.hpp"
#include "devices/probe/probe.hpp"

namespace portune::devices::probe {
namespace {

namespace fs = std::filesystem;

struct Entry {
  /// Of the key and the attributes, so it shows both damage and a file in the wrong place.
  std::string seal;
  std::string attributes;

  static auto fields(auto& self) { return std::tie(self.seal, self.attributes); }
};

/// Empty if there is none. The XDG specification has relative paths ignored.
fs::path cache_home() {
  fs::path chosen = environment_variable("XDG_CACHE_HOME").value_or("");
  const fs::path home = environment_variable("HOME").value_or("");
  if (chosen.is_absolute()) {
    return chosen;
  }
  return home.is_absolute() ? home / ".cache" : fs::path();
}

}  // namespace

Cache::Cache(const DeviceClass& device_class, bool has_sensor)
    : m_key(wire::encode(method_version) + wire::encode(device_class) + wire::encode(has_sensor)) {
  if (const fs::path home = cache_home(); !home.empty()) {
    m_file = home / "portune" / "probes" / digest(m_key);
  }
}

std::vector<Counter> Cache::load() const {
  if (std::error_code unreachable; !fs::is_regular_file(m_file, unreachable)) {
    return {};
  }
  try {
    const auto [seal, attributes] = wire::decode<Entry>(read_file(m_file));
    if (seal == digest(m_key + attributes)) {
      return wire::decode<std::vector<Counter>>(attributes);
    }
  } catch (const SystemError&) {
    // The probe then replaces it.
  }
  return {};
}

void Cache::store(const std::vector<Counter>& attributes) const {
  if (m_file.empty()) {
    throw SystemError("the result is not cached: neither XDG_CACHE_HOME nor HOME names a folder");
  }
  const std::string encoded = wire::encode(attributes);
  try {
    publish_file(m_file, wire::encode(Entry{digest(m_key + encoded), encoded}));
  } catch (const SystemError& error) {
    throw SystemError(fmt::format("the result is not cached: {}", error.what()));
  }
}

}  // namespace portune::devices::probe
