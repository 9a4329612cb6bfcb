#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/suites/loaded_workload.hpp"
#include "worker/executor/builder.hpp"

namespace portune::testing {

/// The executor's Bench, in the test's own process and on the first device. It verifies as
/// `tune` does, but starts no processes, and builds a program once for all sizes.
class LocalBench {
 public:
  LocalBench();

  /// Runs each configuration as a finalist, and describes those that fail.
  [[nodiscard]] std::vector<std::string> failures(const LoadedWorkload& loaded,
                                                  const std::vector<Values>& configurations);

 private:
  std::unique_ptr<Device> m_device;
  std::shared_ptr<worker::RecentPrograms> m_programs = std::make_shared<worker::RecentPrograms>();
};

}  // namespace portune::testing
