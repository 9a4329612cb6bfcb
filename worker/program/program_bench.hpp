// An executor's work on a program. Every run is both verified and a sample.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "worker/program/output_judge.hpp"
#include "worker/program/workshop.hpp"

namespace portune::worker {

/// Throws InputError where the problem's file is at fault, and no configuration could do better.
class ProgramBench {
 public:
  /// It keeps `beat.candidate` up to date.
  ProgramBench(const Workshop& workshop, reply::Beat& beat);

  [[nodiscard]] Reply serve(const request::AdoptBaseline& request);
  [[nodiscard]] Reply serve(const request::Measure& request);
  [[nodiscard]] Reply serve(const request::Race& request);

 private:
  struct Entrant {
    BuiltRecipe built;
    std::vector<double> samples_ms;
    std::vector<double> walls_ms;
    /// By name.
    std::map<std::string, std::vector<double>> counters;
    Seconds spent{};
  };

  /// Turns a configuration's failure into a reply.
  [[nodiscard]] Reply attempt(const std::function<Reply()>& work);
  void run_reference();
  [[nodiscard]] Entrant enter(const Candidate& candidate) const;
  /// Throws ConfigurationFailure unless it succeeds.
  [[nodiscard]] ProgramRun run_once(const Entrant& entrant);
  void take_sample(Entrant& entrant);
  [[nodiscard]] double time_in(const ProgramRun& run);
  /// For a fault that is the file's if it keeps coming, and nothing has ever been timed.
  [[noreturn]] void fail_or_give_up(const std::string& reason);
  /// Those by which the goal goes.
  [[nodiscard]] std::span<const double> deciding_samples(const Entrant& entrant) const;
  [[nodiscard]] Measurement summarise(const Entrant& entrant);
  [[nodiscard]] reply::Measured report(std::span<const Entrant> entrants);

  const Workshop& m_workshop;
  const program::Outputs& m_rules;
  reply::Beat& m_beat;
  OutputJudge m_judge;
  bool m_has_timed = false;
  int m_untimed = 0;
  bool m_was_killed = false;
  std::vector<std::string> m_notes;
};

}  // namespace portune::worker
