// As much of libamdhip64 as lists cards: two of them.

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int hipGetDeviceCount(int* count) {
  if (const char* mark = std::getenv("MOCK_HIP_MARK")) {
    std::ofstream(mark) << "asked";
  }
  *count = 2;
  return 0;
}

int hipRuntimeGetVersion(int* version) {
  *version = 60'000'000;
  return 0;
}

int hipDeviceGetName(char* name, int length, int /*card*/) {
  std::snprintf(name, static_cast<std::size_t>(length), "Mock Instinct");
  return 0;
}

int hipDeviceGetPCIBusId(char* bus, int length, int card) {
  std::snprintf(bus, static_cast<std::size_t>(length), "0000:c%d:00.0", card);
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
