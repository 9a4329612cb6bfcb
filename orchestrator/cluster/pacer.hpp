#pragma once

#include <algorithm>

#include "core/support/time.hpp"

namespace portune::orchestrator {

/// How long to sleep between looks for messages. MPI's own waits spin, and it offers nothing to
/// poll. Sleeping for a fraction of the quiet so far answers a busy peer at once and costs an idle
/// rank almost nothing.
class Pacer {
 public:
  void note_activity() { m_quiet.lap(); }

  [[nodiscard]] Seconds next_sleep() const {
    return std::min<Seconds>(m_quiet.elapsed() / 8, Milliseconds(5));
  }

 private:
  Stopwatch m_quiet;
};

}  // namespace portune::orchestrator
