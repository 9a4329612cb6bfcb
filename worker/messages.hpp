// What the root and a rank's worker say to each other. How it travels is the orchestrator's job.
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
#include "devices/cores.hpp"
#include "worker/executor/examination.hpp"
#include "worker/settings.hpp"

namespace portune::worker {

/// A device's number in this session, across all ranks.
using Slot = std::uint32_t;
using JobId = std::uint64_t;

/// Either way: the sender is alive.
struct Heartbeat {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

// From the root.

struct Briefing {
  /// Unique to this start of the program. Briefings that share it share the compilers' caches.
  std::string job;
  ProblemBundle bundle;
  /// The name and the binding of each.
  std::vector<std::string> parameters;
  std::vector<Binding> bindings;
  /// The first of these that launches gives the outputs that have no reference. Empty if all have
  /// one.
  std::vector<Values> baselines;
  MeasuringSettings settings;
  /// Those of the problem. A device of another takes no part.
  std::vector<Language> languages;
  std::optional<ProgramOutline> program;

  static auto fields(auto& self) {
    return std::tie(self.job, self.bundle, self.parameters, self.bindings, self.baselines,
                    self.settings, self.languages, self.program);
  }
};

struct PlacedDevice {
  Slot slot = 0;
  DeviceInfo info;
  /// What a CPU device runs on.
  devices::Cores cores;
  /// For other devices, the physical one's number on its host.
  std::uint32_t card = 0;
  /// With none, the executor compiles for itself and nothing runs beside it.
  std::uint32_t compilers = 0;

  static auto fields(auto& self) {
    return std::tie(self.slot, self.info, self.cores, self.card, self.compilers);
  }
};

/// The devices that the rank is to drive from now on. It drops any others, with their jobs.
struct Placement {
  std::vector<PlacedDevice> devices;
  /// All that the job was granted on this host.
  devices::Cores host_cores;
  /// Raised to leave behind the locks of a rank on this host that is stuck.
  std::uint32_t generation = 0;

  static auto fields(auto& self) {
    return std::tie(self.devices, self.host_cores, self.generation);
  }
};

/// Is answered by HipCards. HIP's runtime is slow to start, and only programs need it.
struct HipInquiry {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// Has the rank examine a device, between sessions. It is answered by Examined.
struct Referral {
  /// Ranks on one host take turns in the referrals that share it.
  std::string job;
  Slot slot = 0;
  /// What the child process runs on.
  devices::Cores cores;
  request::Examine request;
  /// How long one call into the driver may take.
  Seconds timeout{};

  static auto fields(auto& self) {
    return std::tie(self.job, self.slot, self.cores, self.request, self.timeout);
  }
};

struct Job {
  enum class Kind : std::uint8_t {
    search,
    /// Finalists, timed in turn with each other.
    race,
    /// A configuration that is known to be good, to see whether the device is. It goes first.
    checkup,
    /// A configuration that has been timed, and whose energy is now wanted. It goes first.
    reading,
  };

  JobId id = 0;
  Kind kind = Kind::search;
  std::vector<Values> configurations;
  /// Whether the worker must send an Announcement and wait for Clearance before it builds.
  bool announce = false;
  /// Whether the energy of each is read too, which takes about a second.
  bool meter = false;

  static auto fields(auto& self) {
    return std::tie(self.id, self.kind, self.configurations, self.announce, self.meter);
  }
};

struct Lease {
  Slot slot = 0;
  std::vector<Job> jobs;
  TimesToBeat to_beat;

  static auto fields(auto& self) { return std::tie(self.slot, self.jobs, self.to_beat); }
};

/// Asks for search jobs back, and is always answered by Returned.
struct Recall {
  Slot slot = 0;
  /// At most this many of those that nothing is working on; without it, all that have not launched.
  std::optional<std::uint32_t> count;

  static auto fields(auto& self) { return std::tie(self.slot, self.count); }
};

struct Clearance {
  Slot slot = 0;
  JobId job = 0;

  static auto fields(auto& self) { return std::tie(self.slot, self.job); }
};

/// Either way: one of worker/split/messages.hpp, encoded.
struct SplitMessage {
  std::string bytes;

  static auto fields(auto& self) { return std::tie(self.bytes); }
};

/// Drop all devices and jobs, and answer with Rested. Another Briefing may follow.
struct Recess {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// Stop working, and answer with Farewell.
struct Dismissal {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// The root's last word.
struct Release {
  /// False if a rank is missing, which a collective call would wait for.
  bool all_present = true;

  static auto fields(auto& self) { return std::tie(self.all_present); }
};

using ToWorker = std::variant<Heartbeat, Briefing, Placement, Lease, Recall, Clearance, Recess,
                              Dismissal, Release, Referral, SplitMessage, HipInquiry>;

// To the root.

/// A rank's first word.
struct Inventory {
  std::string host;
  /// The host's cores, with neighbours adjacent.
  std::vector<unsigned> core_order;
  devices::Cores granted;
  std::vector<DeviceInfo> devices;
  /// Why the devices could not be listed, if so.
  std::string trouble;
  /// What takes the place of `devices` for a problem that is a program.
  std::vector<DeviceInfo> program_devices;

  static auto fields(auto& self) {
    return std::tie(self.host, self.core_order, self.granted, self.devices, self.trouble,
                    self.program_devices);
  }
};

/// Further Inventory::program_devices.
struct HipCards {
  std::vector<DeviceInfo> devices;
  /// As in Inventory.
  std::string trouble;

  static auto fields(auto& self) { return std::tie(self.devices, self.trouble); }
};

struct Examined {
  Slot slot = 0;
  Examination examination;

  static auto fields(auto& self) { return std::tie(self.slot, self.examination); }
};

/// Where a device's time went.
struct Costs {
  /// Added up over the compilers, which run side by side.
  Seconds compiling{};
  /// Starting executors: opening the device, filling buffers, the reference and the baseline.
  Seconds preparing{};
  /// Loading, warming up, restoring and comparing; and all of a turn that ends in failure.
  Seconds verifying{};
  Seconds timing{};

  Costs& operator+=(const Costs& more) {
    compiling += more.compiling;
    preparing += more.preparing;
    verifying += more.verifying;
    timing += more.timing;
    return *this;
  }

  static auto fields(auto& self) {
    return std::tie(self.compiling, self.preparing, self.verifying, self.timing);
  }
};

struct Finding {
  /// A position in Job::configurations.
  std::uint32_t index = 0;
  Measurement measurement;

  static auto fields(auto& self) { return std::tie(self.index, self.measurement); }
};

struct Completion {
  Slot slot = 0;
  JobId job = 0;
  /// One for each configuration; but a failure ends a race, and is then its only finding.
  std::vector<Finding> findings;
  /// Since the device's last completion.
  Costs costs;
  /// As reply::Built::kept.
  std::map<std::string, std::string> kept;

  static auto fields(auto& self) {
    return std::tie(self.slot, self.job, self.findings, self.costs, self.kept);
  }
};

struct Returned {
  Slot slot = 0;
  std::vector<JobId> jobs;

  static auto fields(auto& self) { return std::tie(self.slot, self.jobs); }
};

struct Announcement {
  Slot slot = 0;
  JobId job = 0;

  static auto fields(auto& self) { return std::tie(self.slot, self.job); }
};

/// The worker has given up on a device, and dropped its jobs.
struct DeviceLost {
  enum class Cause : std::uint8_t { system, bad_input, no_baseline };

  Slot slot = 0;
  Cause cause = Cause::system;
  std::string reason;

  static auto fields(auto& self) { return std::tie(self.slot, self.cause, self.reason); }
};

/// For the user.
struct Notice {
  Slot slot = 0;
  std::string text;

  static auto fields(auto& self) { return std::tie(self.slot, self.text); }
};

/// All that the rank has said so far was about the work before the recess.
struct Rested {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// The rank has stopped working: it was dismissed, or it got a signal.
struct Farewell {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

using ToRoot = std::variant<Heartbeat, Inventory, Completion, Returned, Announcement, DeviceLost,
                            Notice, Rested, Farewell, Examined, SplitMessage, HipCards>;

}  // namespace portune::worker
