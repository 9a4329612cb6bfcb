// What `balance` and `run` have in common.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/arguments/cluster_arguments.hpp"
#include "orchestrator/split/split_plan.hpp"

namespace portune::cli {

/// On standard error.
void print_note(const std::string& text);

class SplitArguments {
 public:
  using Lead = std::function<Exit(const orchestrator::SplitOptions&, orchestrator::Cluster&)>;

  void declare(Arguments& arguments);
  /// Runs `lead` on the root, while every other rank serves it.
  [[nodiscard]] Exit run(const Lead& lead) const;

 private:
  [[nodiscard]] orchestrator::SplitOptions options() const;

  orchestrator::SplitOptions m_options;
  ClusterArguments m_cluster;
  std::optional<std::uint64_t> m_nodes;
  std::optional<std::string> m_network;
  std::optional<std::string> m_timeout;
  std::optional<std::string> m_compile_timeout;
};

}  // namespace portune::cli
