// What `balance` and `run` have in common.
#pragma once

#include <functional>

#include "cli/arguments/cluster_arguments.hpp"
#include "orchestrator/split/split_plan.hpp"

namespace portune::cli {

class SplitArguments {
 public:
  using Lead = std::function<Exit(const orchestrator::SplitOptions&, orchestrator::Cluster&)>;

  void declare(Arguments& arguments);

  /// Runs `lead` on the root, while every other rank serves it.
  [[nodiscard]] Exit run(const Lead& lead) const;

 private:
  orchestrator::SplitOptions m_options;
  ClusterArguments m_cluster;
};

}  // namespace portune::cli
