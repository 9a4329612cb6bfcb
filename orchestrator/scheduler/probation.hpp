#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "orchestrator/scheduler/leaderboard.hpp"
#include "worker/messages.hpp"

namespace portune::orchestrator {

/// The failures that one device has reported since it last got something right. Until it does so
/// again, they may be its own fault and not their configurations'.
class Probation {
 public:
  struct Failure {
    worker::Job job;
    worker::Finding finding;

    [[nodiscard]] const Values& configuration() const { return job.configurations[finding.index]; }
    /// Whether it is a wrong result from a configuration that has been right.
    [[nodiscard]] bool is_relapse() const {
      return job.kind != worker::Job::Kind::search &&
             finding.measurement.status == Status::wrong_result;
    }
  };

  void add(Failure failure) { m_failures.push_back(std::move(failure)); }
  [[nodiscard]] std::vector<Failure> release() { return std::exchange(m_failures, {}); }
  [[nodiscard]] std::size_t size() const { return m_failures.size(); }

  /// Whether every failed checkup ran to its end, and was only wrong.
  [[nodiscard]] bool may_be_data_race() const;
  /// Why the device is sick, if it is. One failed checkup could be a flaky configuration.
  [[nodiscard]] std::optional<std::string> sickness() const;
  /// What to check the device with: the fastest that is not itself in question, or else one that
  /// has failed only a checkup. `longest_ms` keeps out what a shorter timeout would now stop.
  [[nodiscard]] std::optional<Values> checkup(const Leaderboard& leaderboard,
                                              double longest_ms) const;

 private:
  std::vector<Failure> m_failures;
};

}  // namespace portune::orchestrator
