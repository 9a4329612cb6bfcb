#pragma once

#include <string>

#include "tests/support/tuning.hpp"

namespace portune::testing {

/// A launcher under which the only devices are the mock OpenCL driver's. The mock CUDA driver finds
/// no card, and so hides a real one. `libraries` is a further folder of mocks.
[[nodiscard]] inline Words mock_driver(const std::string& platforms,
                                       const std::string& libraries = "mock-cuda") {
  return {"env", "OCL_ICD_VENDORS=" + build_path("tests/devices/vendors").string(),
          "MOCK_PLATFORMS=" + platforms, "MOCK_CUDA_CAPABILITY=0",
          "LD_LIBRARY_PATH=" + build_path("tests/mock-cuda").string() + ":" +
              build_path("tests/" + libraries).string()};
}

/// A launcher under which the one device is a card of the mock OpenCL driver, which the mock NVML
/// knows. mock_nvml.cpp lists the quirks.
[[nodiscard]] inline Words on_mock_card(const std::string& quirk) {
  return mock_driver("bus", "mock-nvml") + Words{"CUDA_VISIBLE_DEVICES=0", "MOCK_NVML=" + quirk};
}

}  // namespace portune::testing
