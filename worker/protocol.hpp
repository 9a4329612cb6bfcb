// What a rank and its child processes say to each other. Every request gets one reply.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "core/support/api_fields.hpp"
#include "worker/executor/examination.hpp"
#include "worker/problems/geometry.hpp"
#include "worker/settings.hpp"
#include "worker/simulation/simulation.hpp"

namespace portune::worker {

/// The descriptor on which a child finds its rank.
inline constexpr int child_socket = 3;
/// A child that makes progress in one activity says so no more often than this.
inline constexpr Seconds beat_interval = Milliseconds(20);

/// What Module::binary gave, by the digest of the program.
using Binaries = std::map<std::string, std::string>;

/// A failure's reason, after the name of the pipeline's launch that it belongs to, if that is
/// known.
[[nodiscard]] inline std::string at_launch(const std::string& name, const std::string& reason) {
  return name.empty() ? reason : "launch '" + name + "': " + reason;
}

/// A configuration that is ready to run.
struct Candidate {
  Values configuration;
  Binaries binaries;

  static auto fields(auto& self) { return std::tie(self.configuration, self.binaries); }
};

/// Either way: one of worker/split/protocol.hpp, encoded.
struct SplitFrame {
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.bytes); }
};

namespace request {

/// Gets reply::Devices.
struct ListDevices {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// Gets reply::Devices.
struct ListHipCards {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// Gets reply::Description.
struct Describe {
  std::string bundle_file;

  static auto fields(auto& self) { return std::tie(self.bundle_file); }
};

/// Gets reply::Geometries.
struct Preview {
  std::string bundle_file;
  Language language = Language::opencl;
  std::vector<Values> configurations;

  static auto fields(auto& self) {
    return std::tie(self.bundle_file, self.language, self.configurations);
  }
};

enum class Role : std::uint8_t { compiler, executor, split_part };

/// Comes before all the requests below, and gets reply::Done.
struct Open {
  Role role = Role::executor;
  std::string bundle_file;
  DeviceInfo device;
  MeasuringSettings settings;

  static auto fields(auto& self) {
    return std::tie(self.role, self.bundle_file, self.device, self.settings);
  }
};

/// Gets reply::Built.
struct Compile {
  Values configuration;

  static auto fields(auto& self) { return std::tie(self.configuration); }
};

/// Makes the candidate's outputs the right ones where there is no reference. Gets reply::Done or
/// reply::Failed.
struct AdoptBaseline {
  Candidate candidate;

  static auto fields(auto& self) { return std::tie(self.candidate); }
};

/// Gets reply::Measured, reply::Failed or reply::Unverifiable.
struct Measure {
  Candidate candidate;
  TimesToBeat to_beat;
  /// Whether its energy is read too.
  bool meter = false;

  static auto fields(auto& self) { return std::tie(self.candidate, self.to_beat, self.meter); }
};

/// Times finalists in turn with each other. Gets the same replies as Measure.
struct Race {
  std::vector<Candidate> candidates;
  bool meter = false;

  static auto fields(auto& self) { return std::tie(self.candidates, self.meter); }
};

}  // namespace request

using Request =
    std::variant<request::ListDevices, request::ListHipCards, request::Describe, request::Open,
                 request::Compile, request::AdoptBaseline, request::Measure, request::Race,
                 SplitFrame, request::Examine, request::Simulate, request::Preview>;

namespace reply {

/// Sent while a request is under way, in addition to its reply.
struct Beat {
  Activity activity = Activity::host;
  /// Which of a race's candidates is running.
  std::uint32_t candidate = 0;
  /// Whether an instrument may be what stalls or ends the process.
  bool instrumented = false;
  /// The name of a pipeline's launch, while no other can be running.
  std::string launch;

  bool operator==(const Beat&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.activity, self.candidate, self.instrumented, self.launch);
  }
};

struct Devices {
  std::vector<DeviceInfo> devices;

  static auto fields(auto& self) { return std::tie(self.devices); }
};

struct Description {
  ProblemDescription description;

  static auto fields(auto& self) { return std::tie(self.description); }
};

struct Geometries {
  /// One for each configuration.
  std::vector<Geometry> geometries;

  static auto fields(auto& self) { return std::tie(self.geometries); }
};

struct Done {
  /// For the user.
  std::vector<std::string> notes;

  static auto fields(auto& self) { return std::tie(self.notes); }
};

struct Built {
  /// `ok`, or the configuration's failure.
  Measurement measurement;
  Binaries binaries;
  /// File names and contents, with MeasuringSettings::keep_builds.
  std::map<std::string, std::string> kept;
  /// Whether a failure is the programs' own, and so that of every configuration which has them.
  bool programs_failed = false;
  /// Whether it was built earlier, for another size.
  bool is_from_shelf = false;

  static auto fields(auto& self) {
    return std::tie(self.measurement, self.binaries, self.kept, self.programs_failed,
                    self.is_from_shelf);
  }
};

struct Measured {
  /// One for each candidate.
  std::vector<Measurement> measurements;
  /// The share of the request's time that went to timed runs.
  Seconds timing{};
  /// For the user.
  std::vector<std::string> notes;

  static auto fields(auto& self) { return std::tie(self.measurements, self.timing, self.notes); }
};

struct Failed {
  Status status = Status::runtime_failed;
  std::string reason;
  std::uint32_t candidate = 0;
  /// Whether the process, or its context, can no longer be trusted.
  bool spoilt = false;
  /// Whether something other than the candidate may be the cause, so that it deserves another try.
  bool in_doubt = false;

  static auto fields(auto& self) {
    return std::tie(self.status, self.reason, self.candidate, self.spoilt, self.in_doubt);
  }
};

/// The candidate ran, and there is nothing to compare its outputs with.
struct Unverifiable {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// The child cannot go on, through no fault of a configuration.
struct Fatal {
  std::string message;
  bool bad_input = false;

  static auto fields(auto& self) { return std::tie(self.message, self.bad_input); }
};

}  // namespace reply

using Reply =
    std::variant<reply::Beat, reply::Devices, reply::Description, reply::Done, reply::Built,
                 reply::Measured, reply::Failed, reply::Unverifiable, SplitFrame, Examination,
                 reply::Simulated, reply::Geometries, reply::Fatal>;

}  // namespace portune::worker
