#pragma once

#include "worker/executor/run_queue.hpp"

namespace portune::worker {

/// Times runs by the host's clock, from inputs in its memory to outputs in its memory.
class EndToEndClock {
 public:
  EndToEndClock(const Site& site, DeviceBuffers& buffers) : m_site(site), m_buffers(buffers) {}

  /// Uploads each buffer that a run may read, runs, and downloads what is checked of each output.
  /// The device must be idle.
  [[nodiscard]] Milliseconds time_run(const BuiltPrograms& programs, const Values& configuration);

 private:
  const Site& m_site;
  DeviceBuffers& m_buffers;
  /// Where outputs land. It is kept, so that no sample pays for fresh pages.
  Bytes m_downloaded;
};

}  // namespace portune::worker
