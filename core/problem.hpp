// A problem as it travels between processes, and as it stands once loaded.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/results/records.hpp"
#include "portune/workload.hpp"

namespace portune {

enum class ProblemFormat : std::uint8_t { t1, plugin };

/// All that a node needs to load a problem without sharing a file system with the root.
struct ProblemBundle {
  ProblemFormat format = ProblemFormat::t1;
  /// The main file, which is a key of `files`.
  std::string path;
  /// The `--size` arguments.
  std::vector<std::string> size_requests;
  /// Contents by path: descriptions, kernels and includes.
  std::map<std::string, std::string> files;
  /// Likewise for bulk data and libraries.
  std::map<std::string, std::string> binary_files;
  /// The `--input` arguments: by name, a key of `binary_files`.
  std::map<std::string, std::string> inputs;
  /// The `--arg` arguments, by name.
  std::map<std::string, std::string> arguments;
  /// What a library that makes workloads from text is to make this one from.
  std::string source;
  /// Whether it gains the parameter by which the occupancy limiter pads local memory.
  bool padded = false;

  static auto fields(auto& self) {
    return std::tie(self.format, self.path, self.size_requests, self.files, self.binary_files,
                    self.inputs, self.arguments, self.source, self.padded);
  }
};

/// When a parameter has an effect. core/space/activity.hpp makes these.
struct ActivityRule {
  std::string parameter;
  /// Python text. Its result does not depend on the value of any parameter that is inactive.
  std::string test;
  /// What the parameter holds while the test fails.
  Value resting;

  static auto fields(auto& self) { return std::tie(self.parameter, self.test, self.resting); }
};

/// One launch of a pipeline, with the parameters that can change its time.
struct PipelineStage {
  std::string name;
  /// Those that shape its kernel.
  std::vector<std::string> parameters;
  /// Those of earlier launches that only set how much work it has.
  std::vector<std::string> inherited;

  static auto fields(auto& self) { return std::tie(self.name, self.parameters, self.inherited); }
};

/// What defines a problem's configurations.
struct SpaceDefinition {
  std::vector<Parameter> parameters;
  std::vector<std::string> conditions;
  /// Further names that conditions may use, the sizes among them. Parameters hide them.
  std::map<std::string, Value> constants;
  /// The constants that are sizes, in their declared order.
  std::vector<std::string> size_names;
  /// Of the parameters that can be inactive. `conditions` already hold them at rest.
  std::vector<ActivityRule> activities;
  /// The parameters that define the problem, with all their values. In `parameters` each has only
  /// this problem's value, and it is among the constants too.
  std::vector<Parameter> defining;
  /// In the order of Workload::programs, one for each. Empty unless the problem is a pipeline.
  std::vector<PipelineStage> stages;

  static auto fields(auto& self) {
    return std::tie(self.parameters, self.conditions, self.constants, self.size_names,
                    self.activities, self.defining, self.stages);
  }
};

/// How the problem's file would have it searched. Flags override these.
struct SearchHints {
  std::optional<std::string> strategy;
  std::optional<std::uint64_t> budget;
  /// Of the valid configurations.
  std::optional<double> budget_fraction;
  std::optional<double> time_limit_s;
  std::vector<MetricDefinition> metrics;
  /// As for `--objective` and `--limit`.
  std::optional<std::string> objective;
  std::vector<std::string> limits;

  static auto fields(auto& self) {
    return std::tie(self.strategy, self.budget, self.budget_fraction, self.time_limit_s,
                    self.metrics, self.objective, self.limits);
  }
};

/// What a program's runs are given: a host's cores, or one card of that kind.
enum class ProgramTarget : std::uint8_t { cpu, cuda, hip };

/// The DeviceClass::runtime of the devices that suit the target.
[[nodiscard]] constexpr const char* runtime_for(ProgramTarget target) {
  constexpr std::array names = {"native", "CUDA", "HIP"};
  return names.at(static_cast<std::size_t>(target));
}

/// Of a problem that is built and run by commands of its own, and has no kernels.
struct ProgramOutline {
  ProgramTarget target = ProgramTarget::cpu;
  /// The names of the numbers that are read from its output.
  std::vector<std::string> counters;

  static auto fields(auto& self) { return std::tie(self.target, self.counters); }
};

/// All that the root knows of a problem. It holds no code.
struct ProblemDescription {
  std::string name;
  /// Those that it has kernels in.
  std::vector<Language> languages;
  SpaceDefinition space;
  std::map<std::string, std::int64_t> sizes;
  Identity identity;
  /// The outputs that are compared with the default configuration's, for want of a reference.
  std::vector<std::string> outputs_without_reference;
  bool compares_outputs = false;
  SearchHints hints;
  /// Oddities that the user should hear of once.
  std::vector<std::string> notes;
  std::optional<Work> work;
  std::optional<ProgramOutline> program;

  static auto fields(auto& self) {
    return std::tie(self.name, self.languages, self.space, self.sizes, self.identity,
                    self.outputs_without_reference, self.compares_outputs, self.hints, self.notes,
                    self.work, self.program);
  }
};

/// Throws ConfigurationFailure if a kernel would not take the arguments of its launch. It reads the
/// whole source, so it is called beside a build and not for each run.
using ArgumentCheck = std::function<void(const Configuration&)>;

struct Problem {
  ProblemDescription description;
  std::unique_ptr<Workload> workload;
  /// It refers to the workload.
  ArgumentCheck check_arguments = [](const Configuration&) {};
};

}  // namespace portune
