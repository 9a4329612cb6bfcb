// The executor's role: verifies and times configurations.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "worker/executor/builder.hpp"
#include "worker/executor/device_buffers.hpp"
#include "worker/executor/end_to_end.hpp"
#include "worker/executor/observatory.hpp"
#include "worker/executor/referee.hpp"
#include "worker/executor/run_queue.hpp"
#include "worker/executor/site.hpp"
#include "worker/executor/verifier.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

class Bench {
 public:
  /// It keeps `beat` told which of a request's candidates, and which launch, is about to run.
  Bench(const Site& site, reply::Beat& beat,
        std::shared_ptr<RecentPrograms> programs = std::make_shared<RecentPrograms>());

  [[nodiscard]] std::vector<std::string> notes() const { return m_verifier.notes(); }

  [[nodiscard]] Reply serve(const request::AdoptBaseline& request);
  [[nodiscard]] Reply serve(const request::Measure& request);
  [[nodiscard]] Reply serve(const request::Race& request);

 private:
  /// A candidate with its programs, and its timed runs so far.
  struct Entrant {
    const Values& configuration;
    BuiltPrograms programs;
    std::vector<double> samples_ms;
    std::vector<double> walls_ms;
    std::vector<StageTimes> stage_samples_ms;
    /// Of further runs, with their copies.
    std::vector<double> end_to_ends_ms;
    RunTimes last;
    Seconds spent{};
    /// Each time that instruments watched it. A counter may come more than once.
    std::vector<Counter> observed;

    [[nodiscard]] std::span<const double> samples_by(Timer timer) const;
  };

  enum class Use : std::uint8_t { untimed, timed };

  /// Runs `work`, and turns what it throws into the current candidate's failure.
  [[nodiscard]] Reply attempt(const std::function<Reply()>& work);
  void turn_to(std::size_t candidate);
  [[nodiscard]] Entrant enter(const Candidate& candidate);

  void prepare(DeviceBuffers::Restore restore, Use use);
  RunTimes run_from(DeviceBuffers::Restore restore, const Entrant& entrant, Use use);
  /// Its first run. A pipeline waits after each of its launches, so that a crash or a hang can be
  /// laid on one.
  RunTimes warm_up(const Entrant& entrant);
  void take_sample(Entrant& entrant, DeviceBuffers::Restore restore);
  void sample_end_to_end(Entrant& entrant, double incumbent_ms);
  [[nodiscard]] double time_end_to_end(const Entrant& entrant);
  void run_laps(std::span<Entrant> entrants);
  /// Gives a finalist one more sample, and verifies it from poison.
  void run_lap(Entrant& entrant);
  void watch_finalists(std::span<Entrant> entrants, bool meter);
  /// Has instruments watch runs like the timed ones, and then verifies it.
  void watch(Entrant& entrant, Observatory::Topic topic);
  void require_no_trespass(const Entrant& entrant);
  void verify(const Entrant& entrant);
  [[noreturn]] void reject(const Entrant& entrant, const Flaw& flaw) const;
  [[nodiscard]] Measurement summarise(const Entrant& entrant) const;

  const Site& m_site;
  reply::Beat& m_beat;
  DeviceBuffers m_buffers;
  Verifier m_verifier;
  Referee m_referee;
  Builder m_builder;
  Milliseconds m_transfers;
  Observatory m_observatory;
  EndToEndClock m_end_to_end;

  // Of the request at hand.
  Seconds m_timing{};
  bool m_trespassed = false;
  /// Whether an earlier candidate ran here, and so could have damaged anything.
  bool m_used = false;
};

}  // namespace portune::worker
