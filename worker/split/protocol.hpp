// What the root asks of the executors of a split job. Each order gets one answer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "worker/protocol.hpp"
#include "worker/split/outline.hpp"
#include "worker/split/part_times.hpp"

namespace portune::worker::splitting {

/// Each part's slices, in order along the axis. An idle part's are empty.
using Layout = std::vector<Range>;

/// The part that gathers and judges the outputs, whether or not it has slices.
inline constexpr std::size_t judging_part = 0;

namespace order {

/// For a child that opens no device. Gets answer::Outlines.
struct Sketch {
  std::string bundle_file;
  Language language = Language::opencl;
  std::vector<Values> configurations;

  static auto fields(auto& self) {
    return std::tie(self.bundle_file, self.language, self.configurations);
  }
};

/// From the executor's own rank, before all that follow. Gets answer::Outlines, with one.
struct Join {
  request::Open opening;
  Values configuration;
  std::size_t part = 0;
  /// The rank of each part.
  std::vector<std::uint32_t> ranks;
  /// The Switchboard's.
  int segment = 0;
  bool has_own_cores = false;

  static auto fields(auto& self) {
    return std::tie(self.opening, self.configuration, self.part, self.ranks, self.segment,
                    self.has_own_cores);
  }
};

/// The steps up to a checkpoint or the end. The first leg of a run goes to all parts, and later
/// ones to those with slices in either layout. Gets answer::Progress.
struct Leg {
  Range steps;
  bool is_last = true;
  Layout layout;
  /// That of the leg before.
  Layout previous;
  bool host_transfers = false;
  bool overlap = false;

  static auto fields(auto& self) {
    return std::tie(self.steps, self.is_last, self.layout, self.previous, self.host_transfers,
                    self.overlap);
  }
};

/// Runs the whole job on one part, untimed, with the first of these that can be built and launched
/// there. Gets answer::Chosen.
struct RunAlone {
  std::vector<Values> configurations;

  static auto fields(auto& self) { return std::tie(self.configurations); }
};

/// Brings the outputs of a run that ended in this layout to the judging part. Gets answer::Finding,
/// with any stray write.
struct Collect {
  Layout layout;
  /// Which decides the checked ranges.
  Values configuration;
  /// Whether they become the right ones where there is no reference.
  bool as_baseline = false;

  static auto fields(auto& self) {
    return std::tie(self.layout, self.configuration, self.as_baseline);
  }
};

/// For the judging part. Gets answer::Finding, with any wrong output.
struct Judge {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// For the judging part. Gets answer::Contents.
struct Fetch {
  static auto fields(auto& /*self*/) { return std::tie(); }
};

/// For two parts, which pass a message to and fro. Gets answer::Echoed.
struct Echo {
  std::size_t caller = 0;
  std::size_t responder = 0;
  std::size_t bytes = 1;

  static auto fields(auto& self) { return std::tie(self.caller, self.responder, self.bytes); }
};

}  // namespace order

using Order = std::variant<order::Sketch, order::Join, order::Leg, order::RunAlone, order::Collect,
                           order::Judge, order::Fetch, order::Echo>;

namespace answer {

struct Outlines {
  std::vector<Outline> outlines;

  static auto fields(auto& self) { return std::tie(self.outlines); }
};

struct Progress {
  /// Of this leg.
  PartTimes times;
  /// Since the parts started together.
  Milliseconds clock{};
  /// Computing and exchanging in each of the leg's first steps. Empty for a part that exchanges
  /// nothing, since its launches then run ahead of the clock.
  std::vector<double> steps_ms;

  static auto fields(auto& self) { return std::tie(self.times, self.clock, self.steps_ms); }
};

struct Chosen {
  /// Nothing if none would do.
  std::optional<Values> configuration;

  static auto fields(auto& self) { return std::tie(self.configuration); }
};

struct Finding {
  std::optional<std::string> fault;
  /// What weakens the check.
  std::vector<std::string> notes;

  static auto fields(auto& self) { return std::tie(self.fault, self.notes); }
};

struct Contents {
  std::vector<std::string> buffers;

  static auto fields(auto& self) { return std::tie(self.buffers); }
};

struct Echoed {
  Seconds one_way{};

  static auto fields(auto& self) { return std::tie(self.one_way); }
};

/// In place of Progress, if the part's configuration fails. The other parts then wait in vain.
struct Failed {
  Status status = Status::runtime_failed;
  std::string reason;

  static auto fields(auto& self) { return std::tie(self.status, self.reason); }
};

}  // namespace answer

using Answer = std::variant<answer::Outlines, answer::Progress, answer::Chosen, answer::Finding,
                            answer::Contents, answer::Echoed, answer::Failed>;

}  // namespace portune::worker::splitting
