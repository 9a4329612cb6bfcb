#pragma once

#include <memory>
#include <vector>

#include "orchestrator/split/engine/split_job.hpp"

namespace portune::testing {

/// A cluster whose ranks are threads of the test, and whose devices are all this machine's first.
class SplitRig {
 public:
  struct Options {
    orchestrator::Rank ranks = 1;
    Seconds latency{};
    Seconds lease = orchestrator::default_lease;
  };

  SplitRig() : SplitRig(Options{}) {}
  explicit SplitRig(const Options& options);
  SplitRig(const SplitRig&) = delete;
  SplitRig& operator=(const SplitRig&) = delete;
  ~SplitRig();

  /// The device that `open` uses, whose limits may be lowered.
  [[nodiscard]] DeviceInfo& device() { return m_device; }

  /// With a part for each configuration. Part n is on `ranks[n]`, or else on rank n modulo all.
  [[nodiscard]] orchestrator::SplitJob open(const ProblemBundle& bundle,
                                            const std::vector<Values>& configurations,
                                            const std::vector<orchestrator::Rank>& ranks = {},
                                            const worker::MeasuringSettings& settings = {});

  /// Loses all that the rank sends from now on.
  void cut_off(orchestrator::Rank rank);

 private:
  struct World;

  std::unique_ptr<World> m_world;
  DeviceInfo m_device;
  devices::Cores m_cores;
};

}  // namespace portune::testing
