#include "worker/executor/end_to_end.hpp"

#include <algorithm>
#include <vector>

#include "worker/executor/comparison.hpp"
#include "worker/executor/verifier.hpp"

namespace portune::worker {

Milliseconds EndToEndClock::time_run(const BuiltPrograms& programs, const Values& configuration) {
  struct Download {
    BufferId id = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };
  const std::vector<Buffer>& buffers = m_site.declaration.buffers;
  std::vector<Download> downloads;
  for (BufferId id = 0; id < buffers.size(); ++id) {
    if (is_checked_output(buffers[id])) {
      const Range range = checked_range(m_site, configuration, id);
      const std::size_t width = size_of(buffers[id].type);
      downloads.push_back({id, static_cast<std::size_t>(range.begin) * width,
                           static_cast<std::size_t>(range.size()) * width});
      m_downloaded.resize(std::max(m_downloaded.size(), downloads.back().bytes));
    }
  }
  RunQueue queue(m_site, m_buffers, programs, configuration);

  const Stopwatch stopwatch;
  for (BufferId id = 0; id < buffers.size(); ++id) {
    if (buffers[id].access != Access::write_only) {
      m_buffers.write(id, 0, m_buffers.initial(id).bytes());
    }
  }
  queue.run_all();
  for (const auto& [id, offset, bytes] : downloads) {
    m_buffers.read(id, offset, std::span(m_downloaded).first(bytes));
  }
  return stopwatch.elapsed();
}

}  // namespace portune::worker
