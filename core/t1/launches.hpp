// The launches of a T1 file, as far as they can be read without a kernel or its data.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/problem.hpp"
#include "core/t1/geometry.hpp"

namespace portune::t1 {

struct LaunchEntry {
  /// An entry of `Launches` with what it inherits, or without those, the kernel's specification.
  Node keys;
  Geometry geometry;
  std::optional<Formula> condition;
  std::optional<Formula> repeats;
  /// Absent unless it belongs to a pipeline.
  std::optional<PipelineStage> stage;
};

/// Calls `function`, and has any InputError name the launch.
template <class Function>
auto naming(const std::optional<PipelineStage>& stage, const Function& function) {
  try {
    return function();
  } catch (const InputError& error) {
    if (!stage) {
      throw;
    }
    throw InputError(std::string(error.what()) + " (launch '" + stage->name + "')");
  }
}

[[nodiscard]] bool is_pipeline(const Node& specification);

/// Each launch's LaunchEntry::keys. There is at least one.
[[nodiscard]] std::vector<Node> launch_keys(const Node& specification);

/// Also sets the stages of `space`.
[[nodiscard]] std::vector<LaunchEntry> read_launches(const Node& specification, const Scope& scope,
                                                     SpaceDefinition& space, Notes& notes);

}  // namespace portune::t1
