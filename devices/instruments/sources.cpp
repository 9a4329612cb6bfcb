#include "devices/instruments/sources.hpp"

namespace portune::devices {

std::vector<Source> sources_for(const DeviceInfo& device) {
  std::vector<Source> sources = all_sources();
  std::erase_if(sources, [&](const Source& source) { return !source.suits(device); });
  return sources;
}

}  // namespace portune::devices
