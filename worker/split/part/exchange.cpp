#include "worker/split/part/exchange.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

namespace portune::worker::splitting {
namespace {

/// Integers wrap around, as they do on a device.
template <class T>
T wrapping_sum(T first, T second) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(static_cast<Unsigned>(first) + static_cast<Unsigned>(second));
  } else {
    return static_cast<T>(first + second);
  }
}

void reduce_into(Bytes& total, Bytes& contribution, const Buffer& buffer) {
  with_element_type(buffer.type, [&](auto zero) {
    using T = decltype(zero);
    const std::span<T> totals = HostBuffer(total).as<T>();
    const auto apply = [&](auto operation) {
      std::ranges::transform(totals, HostBuffer(contribution).as<T>(), totals.begin(), operation);
    };
    if (buffer.distribution == Distribution::reduced_by_sum) {
      apply([](T first, T second) { return wrapping_sum(first, second); });
    } else {
      // As with fmin and fmax, a NaN yields to a number, whichever part has it.
      const bool wants_least = buffer.distribution == Distribution::reduced_by_min;
      apply([&](T first, T second) {
        const bool is_better = wants_least ? second < first : second > first;
        return is_better || std::isnan(static_cast<double>(first)) ? second : first;
      });
    }
  });
}

}  // namespace

Exchange::Exchange(Routes routes, PartBuffers& buffers, Postbox& postbox)
    : m_routes(std::move(routes)), m_buffers(buffers), m_postbox(postbox) {
  for (const Route& route : m_routes.sends) {
    m_outgoing.emplace_back(buffers.bytes_in(route.buffer, route.slices));
  }
  for (const Route& route : m_routes.receives) {
    m_incoming.emplace_back(buffers.bytes_in(route.buffer, route.slices));
  }
  for (const BufferId id : m_routes.reductions) {
    const Bytes room(buffers.bytes_in(id, whole()));
    m_reductions.push_back({room, room, room});
  }
}

void Exchange::fetch() {
  for (std::size_t i = 0; i < m_outgoing.size(); ++i) {
    m_buffers.fetch(m_routes.sends[i].buffer, m_routes.sends[i].slices, m_outgoing[i]);
  }
  for (std::size_t i = 0; i < m_reductions.size(); ++i) {
    m_buffers.fetch(m_routes.reductions[i], whole(), m_reductions[i].own);
  }
}

void Exchange::send() {
  for (std::size_t i = 0; i < m_outgoing.size(); ++i) {
    m_postbox.send(m_routes.sends[i].peer, m_outgoing[i]);
  }
  for (const Reduction& reduction : m_reductions) {
    for (const std::size_t member : m_routes.members) {
      if (member != m_postbox.own_part()) {
        m_postbox.send(member, reduction.own);
      }
    }
  }
}

void Exchange::receive() {
  for (std::size_t i = 0; i < m_incoming.size(); ++i) {
    const Route& route = m_routes.receives[i];
    m_postbox.receive(route.peer, m_incoming[i]);
    m_buffers.store(route.buffer, route.slices, m_incoming[i]);
  }
  for (std::size_t i = 0; i < m_reductions.size(); ++i) {
    combine(m_routes.reductions[i], m_reductions[i]);
  }
  m_postbox.settle();
}

// In the order of the parts, so that all get the same bits, in every run.
void Exchange::combine(BufferId id, Reduction& reduction) {
  for (const std::size_t member : m_routes.members) {
    const bool is_own = member == m_postbox.own_part();
    Bytes& contribution = is_own ? reduction.own : reduction.other;
    if (!is_own) {
      m_postbox.receive(member, contribution);
    }
    if (member == m_routes.members.front()) {
      reduction.total = contribution;
    } else {
      reduce_into(reduction.total, contribution, m_buffers.declaration().buffers[id]);
    }
  }
  m_buffers.store(id, whole(), reduction.total);
}

}  // namespace portune::worker::splitting
