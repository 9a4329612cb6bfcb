#include "worker/split/outline.hpp"

#include <algorithm>

#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"
#include "worker/children/child.hpp"
#include "worker/executor/held_buffers.hpp"
#include "worker/executor/slices.hpp"
#include "worker/host/scratch.hpp"
#include "worker/split/protocol.hpp"

namespace portune::worker {

std::vector<Outline> outline_job(const ProblemBundle& bundle, Language language,
                                 const std::vector<Values>& configurations) {
  const Scratch scratch(unique_name());
  const std::filesystem::path file = scratch.path() / "problem";
  write_file(file, wire::encode(bundle));
  Child child(scratch.path(), {});
  const splitting::Order sketch = splitting::order::Sketch{file, language, configurations};
  child.ask(SplitFrame{wire::encode(sketch)});
  const Reply reply = reply_or_throw(child.await());
  return get<splitting::answer::Outlines>(
             wire::decode<splitting::Answer>(get<SplitFrame>(reply).bytes))
      .outlines;
}

bool can_overlap(const Outline& outline, const Phase& phase) {
  const auto buffer_of = [&](BufferId id) -> const Buffer& { return outline.buffers.at(id); };
  const auto has_halo = [](const Buffer& buffer) {
    return buffer.distribution == Distribution::partitioned && buffer.halo > 0;
  };
  // A contribution is not complete before the interior is.
  return phase.divisible && std::ranges::any_of(phase.shares, has_halo, buffer_of) &&
         std::ranges::none_of(phase.shares, is_reduced, buffer_of);
}

std::int64_t most_slices(const Outline& outline, const DeviceLimits& limits) {
  // The rest is for the driver's context, the kernels and a buffer to move slices through.
  const std::uint64_t room = limits.memory_bytes / 10 * 9;
  const auto is_too_large = [&](std::int64_t slices) {
    std::uint64_t total = 0;
    for (const Buffer& buffer : outline.buffers) {
      const std::size_t bytes = most_held_bytes(buffer, outline.extent, slices) + 2 * guard_bytes;
      total += bytes;
      if (bytes > limits.allocation_bytes || total > room) {
        return true;
      }
    }
    return false;
  };
  return first_where({1, outline.extent + 1}, is_too_large) - 1;
}

}  // namespace portune::worker
