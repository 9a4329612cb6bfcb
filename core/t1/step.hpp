// One launch of a T1 file in one language: its program, and what it puts on the queue.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/t1/arguments.hpp"
#include "core/t1/kernel.hpp"
#include "core/t1/launches.hpp"
#include "core/t1/signature/check.hpp"

namespace portune::t1 {

class Step {
 public:
  /// `source` is one of the entry's, and `arguments` are those that the launch passes.
  Step(LaunchEntry entry, const Source& source, Arguments arguments,
       std::span<const Parameter> parameters, Files& files, Notes& notes);

  /// The positions of the parameters that may affect the program.
  [[nodiscard]] const std::set<std::size_t>& parameters_seen() const { return m_seen; }
  [[nodiscard]] Program program(const Configuration& configuration) const;
  /// Compares the arguments with the kernel's signature, unless the launch is left out.
  [[nodiscard]] signature::Findings inspect(const Configuration& configuration) const;
  /// `program` is the position of its own among the workload's.
  void run(const Configuration& configuration, std::size_t program, Queue& queue) const;

  /// The entries of its kernel and its arguments, and "launch geometry". In a pipeline, "launches"
  /// too.
  [[nodiscard]] Identity identity() const;

 private:
  void confine_to_scope(const Source& source, std::span<const Parameter> parameters);
  void read_swaps();
  [[nodiscard]] std::int64_t launch_count(std::span<const Value> configuration) const;

  LaunchEntry m_entry;
  Arguments m_arguments;
  Kernel m_kernel;
  signature::CallCheck m_check;
  std::set<std::size_t> m_seen;

  // In a pipeline.
  /// All parameters, without their values. Those that its source mentions bind at build time.
  std::vector<Parameter> m_macros;
  /// Those of other launches, with the values that let the rest of a shared file compile.
  std::vector<std::pair<std::size_t, Value>> m_fixed;
  /// Exchanged after each launch.
  std::vector<std::pair<BufferId, BufferId>> m_swaps;
};

}  // namespace portune::t1
