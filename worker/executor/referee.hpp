// Has another program judge a run's outputs. docs/measuring.md has the protocol.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "core/error.hpp"
#include "worker/executor/held_buffers.hpp"
#include "worker/executor/site.hpp"

namespace portune::worker {

/// It says nothing of the configuration, so the device is given up and no result is stored.
class RefereeAbsent : public SystemError {
 public:
  using SystemError::SystemError;
};

class Referee {
 public:
  Referee(const Site& site, HeldBuffers& buffers) : m_site(site), m_buffers(buffers) {}

  /// Why it rejects the last run; nothing if it does not, or if the session has no referee.
  /// Throws RefereeAbsent if it gives no answer.
  [[nodiscard]] std::optional<std::string> find_objection(const Values& configuration);

 private:
  const Site& m_site;
  HeldBuffers& m_buffers;
  /// Hashes of a configuration with outputs that have passed. Most give the same in every run.
  std::set<std::size_t> m_passed;
};

}  // namespace portune::worker
