// What the commands that span all ranks have in common.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "orchestrator/cluster/cluster.hpp"
#include "orchestrator/cluster/device_plan.hpp"

namespace portune::cli {

/// Nothing for an absent flag. Throws InputError, naming the flag, for a bad value.
[[nodiscard]] std::optional<Seconds> duration_of(const char* flag,
                                                 const std::optional<std::string>& text);

class ClusterArguments {
 public:
  void declare(Arguments& arguments);
  [[nodiscard]] orchestrator::DeviceChoice device_choice() const;

  /// Runs `lead` on the root, while every other rank serves it.
  [[nodiscard]] Exit run(const std::function<Exit(orchestrator::Cluster&)>& lead) const;

 private:
  std::vector<std::string> m_devices;
  std::optional<std::string> m_cpu_parts;
  std::optional<std::string> m_lease;
};

}  // namespace portune::cli
