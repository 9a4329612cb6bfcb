// What the commands that span all ranks have in common.
#pragma once

#include <functional>

#include "cli/command.hpp"
#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"

namespace portune::cli {

class ClusterArguments {
 public:
  /// Under a heading of their own.
  void declare(Arguments& arguments, orchestrator::DeviceChoice& choice);

  /// Runs `lead` on the root, while every other rank serves it.
  [[nodiscard]] Exit run(const std::function<Exit(orchestrator::Cluster&)>& lead) const;

 private:
  Seconds m_lease = orchestrator::default_lease;
};

}  // namespace portune::cli
