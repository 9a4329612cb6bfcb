// The entries of a run's log. Each kind is numbered from 0 in the order of its arrival.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "core/device_class.hpp"
#include "core/measurement.hpp"
#include "core/support/api_fields.hpp"
#include "core/value.hpp"

namespace portune {

using ProblemId = std::uint32_t;
using DeviceId = std::uint32_t;
using SessionId = std::uint32_t;

/// Everything about a problem that could change a result, by the name that a user knows it by
/// ("kernel source", "sizes"). Each holds a digest or a short text.
using Identity = std::map<std::string, std::string>;

/// One version of a problem. Editing its kernel makes another; adding parameter values does not.
struct ProblemRecord {
  std::string name;
  Identity identity;
  std::vector<std::string> parameters;
  std::map<std::string, std::int64_t> sizes;
  std::optional<Work> work;

  static auto fields(auto& self) {
    return std::tie(self.name, self.identity, self.parameters, self.sizes, self.work);
  }
};

struct DeviceRecord {
  DeviceClass device_class;
  std::string host;
  /// The UUID or bus address; "cpu" for a host's processors.
  std::string address;
  /// The cores that a CPU device had, as in "0-3,8".
  std::string cores;

  bool operator==(const DeviceRecord&) const = default;

  static auto fields(auto& self) {
    return std::tie(self.device_class, self.host, self.address, self.cores);
  }
};

/// One problem's turn in one start of the program, with what is needed to repeat it.
struct SessionRecord {
  ProblemId problem = 0;
  /// Seconds since 1970, UTC.
  double started = 0;
  std::string version;
  std::vector<std::string> command;
  std::string strategy;
  std::uint64_t seed = 0;
  double launch_timeout_s = 0;
  double compile_timeout_s = 0;
  /// The devices that took part.
  std::vector<DeviceId> devices;
  /// Empty if the problem has no valid configuration to serve as one.
  Values default_configuration;
  /// What outputs were compared with, as a phrase: "the reference".
  std::string verified_against;
  /// The problem's text files by path. Bulk data is known by its digest in the identity alone.
  std::map<std::string, std::string> files;
  /// Earlier results, ascending, whose configurations the problem no longer allows.
  std::vector<std::uint64_t> excluded_rows;

  static auto fields(auto& self) {
    return std::tie(self.problem, self.started, self.version, self.command, self.strategy,
                    self.seed, self.launch_timeout_s, self.compile_timeout_s, self.devices,
                    self.default_configuration, self.verified_against, self.files,
                    self.excluded_rows);
  }
};

struct ResultRecord {
  /// Gives the problem too.
  SessionId session = 0;
  DeviceId device = 0;
  Values configuration;
  /// 0 in the search. Finalists that were timed in turn with each other share a number, which
  /// rises from 1 for each problem and class.
  std::uint32_t final_round = 0;
  /// Seconds from the session's start to the result's arrival.
  double elapsed_s = 0;
  Measurement measurement;

  static auto fields(auto& self) {
    return std::tie(self.session, self.device, self.configuration, self.final_round, self.elapsed_s,
                    self.measurement);
  }
};

/// A configuration is about to run with nothing else in flight on its device, because a session
/// or a rank ended while it was. Attempts that no result follows show what takes a node down.
struct AttemptRecord {
  SessionId session = 0;
  DeviceId device = 0;
  Values configuration;

  static auto fields(auto& self) { return std::tie(self.session, self.device, self.configuration); }
};

/// What a session looked for, if not simply the least time.
struct GoalRecord {
  SessionId session = 0;
  /// As given to `--objective`.
  std::string objective;
  /// As given to `--limit`.
  std::vector<std::string> limits;

  static auto fields(auto& self) { return std::tie(self.session, self.objective, self.limits); }
};

/// What microbenchmarks found out about a device. A later one replaces it.
struct ProbeRecord {
  DeviceId device = 0;
  /// core/counters/attributes.hpp names them.
  std::vector<Counter> attributes;

  static auto fields(auto& self) { return std::tie(self.device, self.attributes); }
};

/// What one run of a configuration does, whatever the device.
struct CountRecord {
  /// Gives the problem too.
  SessionId session = 0;
  Values configuration;
  /// Those at which it was counted, which are smaller than the problem's.
  std::map<std::string, std::int64_t> sizes;
  std::vector<Counter> counters;

  static auto fields(auto& self) {
    return std::tie(self.session, self.configuration, self.sizes, self.counters);
  }
};

/// One device's share of a split job.
struct PartRecord {
  DeviceId device = 0;
  /// Devices with the same number were driven by one rank.
  std::uint32_t node = 0;
  Values configuration;
  /// When the job ended.
  std::int64_t slices = 0;
  /// How long the device was to compute, and how long it did.
  double predicted_ms = unmeasured;
  double measured_ms = unmeasured;

  static auto fields(auto& self) {
    return std::tie(self.device, self.node, self.configuration, self.slices, self.predicted_ms,
                    self.measured_ms);
  }
};

/// One job that was split across devices. It belongs to no session, and decides no winner.
struct SplitRecord {
  ProblemId problem = 0;
  /// Seconds since 1970, UTC.
  double started = 0;
  std::string version;
  std::vector<std::string> command;
  /// What the devices' speeds were taken from, as a phrase: "a pilot".
  std::string basis;
  /// In the order of their slices.
  std::vector<PartRecord> parts;
  double predicted_ms = unmeasured;
  double measured_ms = unmeasured;
  /// The least time predicted with one node, with two, and so on.
  std::vector<double> predicted_by_nodes_ms;
  /// How often slices changed hands.
  std::uint32_t rebalances = 0;

  static auto fields(auto& self) {
    return std::tie(self.problem, self.started, self.version, self.command, self.basis, self.parts,
                    self.predicted_ms, self.measured_ms, self.predicted_by_nodes_ms,
                    self.rebalances);
  }
};

/// A quantity that is worked out from a result. docs/metrics.md has the rules.
struct MetricDefinition {
  std::string name;
  /// An empty one withdraws the metric.
  std::string expression;

  bool operator==(const MetricDefinition&) const = default;

  static auto fields(auto& self) { return std::tie(self.name, self.expression); }
};

/// Metrics for all versions and sizes of a session's problem. Each replaces any of its name.
struct MetricsRecord {
  SessionId session = 0;
  /// Whether they came after the session, so that its goal did not go by them.
  bool added_later = false;
  std::vector<MetricDefinition> definitions;

  static auto fields(auto& self) {
    return std::tie(self.session, self.added_later, self.definitions);
  }
};

/// The positions are stored in journals, so new kinds go last.
using Record = std::variant<ProblemRecord, DeviceRecord, SessionRecord, ResultRecord, AttemptRecord,
                            GoalRecord, ProbeRecord, CountRecord, SplitRecord, MetricsRecord>;

}  // namespace portune
