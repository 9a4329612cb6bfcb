// Has another program judge a run's outputs. docs/measuring.md has the protocol.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "worker/executor/held_buffers.hpp"
#include "worker/executor/site.hpp"

namespace portune::worker {

class Referee {
 public:
  Referee(const Site& site, HeldBuffers& buffers) : m_site(site), m_buffers(buffers) {}

  /// Why it rejects the last run; nothing if it does not, or if the session has no referee.
  /// Throws SystemError if it gives no answer.
  [[nodiscard]] std::optional<std::string> find_objection(const Values& configuration);

 private:
  const Site& m_site;
  HeldBuffers& m_buffers;
  /// Hashes of a configuration with outputs that have passed. Most give the same in every run.
  std::set<std::size_t> m_passed;
};

}  // namespace portune::worker
