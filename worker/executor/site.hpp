#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "worker/settings.hpp"

namespace portune::worker {

/// One workload on one open device: what every role of a child process works with.
struct Site {
  const Workload& workload;
  Declaration declaration;
  std::unique_ptr<Device> device;
  MeasuringSettings settings;
  Pulse pulse;
  /// As SpaceDefinition::stages, where their times are wanted.
  std::vector<PipelineStage> stages;
  ArgumentCheck check_arguments = [](const Configuration&) {};

  [[nodiscard]] Configuration view(const Values& values) const {
    return {declaration.parameters, values};
  }
  [[nodiscard]] Range whole() const { return {0, declaration.extent}; }
};

}  // namespace portune::worker
