#include "worker/split_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <utility>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/file_io.hpp"
#include "worker/child.hpp"
#include "worker/scratch.hpp"
#include "worker/slices.hpp"
#include "worker/split_sketch.hpp"

namespace portune::worker {
namespace {

/// Slabs for each part.
using Slabs = std::vector<std::vector<Slab>>;

Range overlap(Range first, Range second) {
  return {std::max(first.begin, second.begin), std::min(first.end, second.end)};
}

void reduce_into(std::string& total, std::string& contribution, const Buffer& buffer) {
  with_element_type(buffer.type, [&](auto zero) {
    using T = decltype(zero);
    const auto view = [](std::string& bytes) {
      return HostBuffer(std::as_writable_bytes(std::span(bytes))).as<T>();
    };
    std::ranges::transform(view(total), view(contribution), view(total).begin(), [&](T a, T b) {
      if (buffer.distribution == Distribution::reduced_by_sum) {
        return static_cast<T>(a + b);
      }
      return buffer.distribution == Distribution::reduced_by_min ? std::min(a, b) : std::max(a, b);
    });
  });
}

class SplitRun {
 public:
  SplitRun(const ProblemBundle& bundle, std::span<const Share> shares,
           const MeasuringSettings& settings)
      : m_shares(shares), m_scratch(unique_name()) {
    const std::filesystem::path file = m_scratch.path() / "problem";
    write_file(file, wire::encode(bundle));
    for (const Share& share : shares) {
      m_parts.emplace_back(m_scratch.path(), settings)
          .ask(request::Open{request::Role::split_part, file, share.device, settings});
    }
    std::ignore = await_all();
    auto share = shares.begin();
    for (Child& part : m_parts) {
      part.ask(SplitFrame{
          wire::encode(SketchRequest(request::Outline{share->configuration, share->slices}))});
      ++share;
    }
    const std::vector<Reply> outlines = await_all();
    m_outline = wire::decode<reply::Outline>(get<SplitFrame>(outlines.at(0)).bytes);
    for (const Reply& other : outlines) {
      if (wire::encode(other) != wire::encode(outlines[0])) {
        throw InputError("the parts' configurations differ in a parameter that must be uniform");
      }
    }
    require_cover();
  }

  std::vector<std::string> run() {
    Slabs incoming(m_shares.size());
    for (std::int64_t step = 0; step < m_outline.plan.steps; ++step) {
      for (std::size_t phase = 0; phase < m_outline.plan.phases.size(); ++phase) {
        incoming = share(m_outline.plan.phases[phase], {step, phase}, std::move(incoming));
      }
    }
    return gather(std::move(incoming));
  }

 private:
  void require_cover() const {
    std::int64_t covered = 0;
    for (const Share& share : m_shares) {
      covered = share.slices.begin == covered && share.slices.size() > 0 ? share.slices.end : -1;
    }
    if (covered != m_outline.extent) {
      throw InputError(fmt::format("the parts do not cover the {} slices", m_outline.extent));
    }
  }

  std::vector<Reply> await_all() {
    std::vector<Reply> replies;
    for (Child& part : m_parts) {
      replies.push_back(reply_or_throw(part.await()));
      if (const auto* failed = std::get_if<reply::Failed>(&replies.back())) {
        throw SystemError(fmt::format("part {} failed: {}", replies.size(), failed->reason));
      }
    }
    return replies;
  }

  Slabs advance(Slabs incoming, std::optional<Position> position, Slabs wanted) {
    std::size_t i = 0;
    for (Child& part : m_parts) {
      part.ask(SplitFrame{wire::encode(SketchRequest(request::Advance{
          m_shares[i].configuration, std::move(incoming[i]), position, std::move(wanted[i])}))});
      ++i;
    }
    Slabs outgoing;
    for (Reply& reply : await_all()) {
      outgoing.push_back(wire::decode<reply::Slabs>(get<SplitFrame>(reply).bytes).slabs);
    }
    return outgoing;
  }

  /// Runs a phase, and returns what each part must store before the next.
  Slabs share(const Phase& phase, Position position, Slabs incoming) {
    const std::size_t count = m_shares.size();
    Slabs wanted(count);
    std::vector<std::vector<std::size_t>> recipients(count);
    for (const BufferId id : phase.shares) {
      const Buffer& buffer = m_outline.buffers.at(id);
      for (std::size_t from = 0; from < count; ++from) {
        if (is_reduced(buffer)) {
          wanted[from].push_back({id, {0, m_outline.extent}});
          recipients[from].push_back(from);
        }
        // A halo wider than a neighbour reaches into the parts beyond it.
        for (std::size_t to = 0; to < count && buffer.distribution == Distribution::partitioned;
             ++to) {
          const Range halo = overlap(m_shares[from].slices,
                                     held_slices(buffer, m_outline.extent, m_shares[to].slices));
          if (to != from && halo.size() > 0) {
            wanted[from].push_back({id, halo});
            recipients[from].push_back(to);
          }
        }
      }
    }
    return route(advance(std::move(incoming), position, std::move(wanted)), recipients);
  }

  [[nodiscard]] Slabs route(Slabs outgoing,
                            const std::vector<std::vector<std::size_t>>& recipients) const {
    Slabs incoming(outgoing.size());
    std::map<BufferId, Slab> totals;
    for (std::size_t from = 0; from < outgoing.size(); ++from) {
      for (std::size_t i = 0; i < outgoing[from].size(); ++i) {
        Slab& slab = outgoing[from][i];
        const Buffer& buffer = m_outline.buffers[slab.buffer];
        if (!is_reduced(buffer)) {
          incoming[recipients[from][i]].push_back(std::move(slab));
        } else if (const auto [total, first] = totals.try_emplace(slab.buffer, slab); !first) {
          reduce_into(total->second.bytes, slab.bytes, buffer);
        }
      }
    }
    for (std::vector<Slab>& slabs : incoming) {
      for (const auto& [id, total] : totals) {
        slabs.push_back(total);
      }
    }
    return incoming;
  }

  std::vector<std::string> gather(Slabs incoming) {
    Slabs wanted(m_shares.size());
    for (BufferId id = 0; id < m_outline.buffers.size(); ++id) {
      if (m_outline.buffers[id].distribution != Distribution::partitioned) {
        wanted[0].push_back({id, {0, m_outline.extent}});
        continue;
      }
      for (std::size_t part = 0; part < m_shares.size(); ++part) {
        wanted[part].push_back({id, m_shares[part].slices});
      }
    }
    std::vector<std::string> contents(m_outline.buffers.size());
    for (const auto& slabs : advance(std::move(incoming), std::nullopt, std::move(wanted))) {
      for (const Slab& slab : slabs) {
        contents[slab.buffer] += slab.bytes;
      }
    }
    return contents;
  }

  std::span<const Share> m_shares;
  Scratch m_scratch;
  std::list<Child> m_parts;
  reply::Outline m_outline;
};

}  // namespace

std::vector<std::string> run_split(const ProblemBundle& bundle, std::span<const Share> shares,
                                   const MeasuringSettings& settings) {
  return SplitRun(bundle, shares, settings).run();
}

}  // namespace portune::worker
