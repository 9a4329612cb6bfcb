#include "worker/split/part/part_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/executor/slices.hpp"

namespace portune::worker::splitting {
namespace {

DeviceLimits with_half_the_memory(DeviceLimits limits) {
  limits.memory_bytes /= 2;
  return limits;
}

}  // namespace

PartBuffers::PartBuffers(const Site& site, const Outline& outline)
    : HeldBuffers(*site.device, site.declaration, {}),
      m_most_slices(most_slices(outline, device().info().limits)),
      m_most_slices_twice(most_slices(outline, with_half_the_memory(device().info().limits))) {
  site.pulse(Activity::host);
  for (const Buffer& buffer : site.declaration.buffers) {
    void* const pages = m_pages.emplace_back(std::calloc(bytes_of(buffer), 1), std::free).get();
    if (pages == nullptr) {
      throw SystemError(fmt::format("the host has no memory for the whole of '{}'", buffer.name));
    }
    m_initial.emplace_back(std::span(static_cast<std::byte*>(pages), bytes_of(buffer)));
  }
  fill_for_start(site.workload, site.declaration, m_initial);
  for (BufferId id = 0; id < m_initial.size(); ++id) {
    const Buffer& buffer = site.declaration.buffers[id];
    // Without a reference, nothing says that all of it is meant to be written.
    if (is_checked_output(buffer) && is_poisoned(buffer) &&
        buffer.check.expected == Expected::reference) {
      fill_bits(buffer.type, m_initial[id].as<std::byte>(), poison_of(buffer.type));
    }
    m_slots.push_back({.guard = guard_zone(id, buffer.type)});
  }
}

std::size_t PartBuffers::bytes_in(BufferId id, Range slices) const {
  return bytes_of(declaration().buffers.at(id), declaration().extent, slices.size());
}

void PartBuffers::reset(Range part) {
  const Range former = this->part();
  change_part(part);
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const Buffer& buffer = declaration().buffers[id];
    const bool is_intact = former.size() > 0 && buffer.access == Access::read_only &&
                           held(id) == held_slices(buffer, declaration().extent, former);
    if (!is_intact) {
      if (Slot& slot = m_slots[id]; slot.capacity < held_bytes(id)) {
        slot.memory.reset();
        allocate(id);
      }
      guard(id);
      store_initial(id, held(id));
    }
  }
  device().finish();
}

void PartBuffers::load_inputs() {
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    if (declaration().buffers[id].access != Access::write_only) {
      store_initial(id, held(id));
    }
  }
}

void PartBuffers::relocate(Range part) {
  const Range former = this->part();
  change_part(part);
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const Buffer& buffer = declaration().buffers[id];
    if (buffer.distribution != Distribution::partitioned) {
      continue;
    }
    Range kept = overlap(former, held(id));
    kept.end = std::max(kept.end, kept.begin);
    const std::int64_t origin = held_slices(buffer, declaration().extent, former).begin;
    const std::size_t from = guard_bytes + bytes_in(id, {origin, kept.begin});
    if (m_slots[id].capacity < held_bytes(id)) {
      enlarge(id, from, offset_of(id, kept.begin), bytes_in(id, kept));
    } else {
      shift(*m_slots[id].memory, from, offset_of(id, kept.begin), bytes_in(id, kept));
    }
    guard(id);
    if (buffer.access == Access::read_only) {
      store_initial(id, overlap(held(id), {0, former.begin}));
      store_initial(id, overlap(held(id), {former.end, declaration().extent}));
    }
  }
}

void PartBuffers::fetch(BufferId id, Range slices, std::span<std::byte> destination) {
  device().enqueue_read(*live()[id], offset_of(id, slices.begin), destination);
}

void PartBuffers::store(BufferId id, Range slices, std::span<const std::byte> source) {
  device().enqueue_write(*live()[id], offset_of(id, slices.begin), source);
}

bool PartBuffers::guards_are_intact() {
  change_part(part());
  HostData zones(2 * m_slots.size(), Bytes(guard_bytes));
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    device().enqueue_read(*m_slots[id].memory, 0, zones[2 * id]);
    device().enqueue_read(*m_slots[id].memory, guard_bytes + held_bytes(id), zones[2 * id + 1]);
  }
  device().finish();
  for (std::size_t zone = 0; zone < zones.size(); ++zone) {
    if (zones[zone] != m_slots[zone / 2].guard) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> PartBuffers::find_trespass() {
  change_part(part());
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const Buffer& buffer = declaration().buffers[id];
    const Slot& slot = m_slots[id];
    Bytes now(held_bytes(id) + 2 * guard_bytes);
    device().read(*slot.memory, 0, now);
    Bytes image = now;
    std::ranges::copy(slot.guard, image.begin());
    std::ranges::copy_backward(slot.guard, image.end());
    if (buffer.access == Access::read_only) {
      std::ranges::copy(initial_in(id, held(id)), image.begin() + guard_bytes);
    }
    if (std::optional<std::string> trespass = describe_trespass(buffer, now, image)) {
      return trespass;
    }
  }
  return std::nullopt;
}

void PartBuffers::change_part(Range part) {
  for (BufferId id = 0; id < m_slots.size(); ++id) {
    const auto own = m_slots.begin() + static_cast<std::ptrdiff_t>(id);
    std::iter_swap(own, std::find_if(own, m_slots.end(), [&](const Slot& slot) {
                     return slot.memory.get() == live()[id];
                   }));
  }
  set_part(part);
}

// A part that grows a little then needs no fresh pages but those that it gains.
std::int64_t PartBuffers::slices_to_allocate() const {
  return std::max(part().size(), std::min(part().size() + part().size() / 4, m_most_slices));
}

void PartBuffers::allocate(BufferId id) {
  Slot& slot = m_slots[id];
  slot.capacity =
      most_held_bytes(declaration().buffers[id], declaration().extent, slices_to_allocate());
  slot.memory = device().allocate(slot.capacity + 2 * guard_bytes, guard_bytes);
  set_live(id, *slot.memory);
}

void PartBuffers::enlarge(BufferId id, std::size_t from, std::size_t to, std::size_t bytes) {
  std::unique_ptr<Memory> outgrown = std::move(m_slots[id].memory);
  if (bytes == 0) {
    outgrown.reset();
    allocate(id);
  } else if (slices_to_allocate() <= m_most_slices_twice) {
    allocate(id);
    device().enqueue_copy(*outgrown, from, *m_slots[id].memory, to, bytes);
    device().finish();
  } else {
    // The old and the new might not fit side by side.
    Bytes on_host(bytes);
    device().read(*outgrown, from, on_host);
    outgrown.reset();
    allocate(id);
    device().write(*m_slots[id].memory, to, on_host);
  }
}

// No runtime copies between stretches that overlap.
void PartBuffers::shift(Memory& memory, std::size_t from, std::size_t to, std::size_t bytes) {
  if (from == to) {
    return;
  }
  // It stays in a CPU core's cache, and takes a card longer to fill than to be told to.
  const std::size_t bounce_bytes = std::size_t{device().info().is_cpu() ? 256U : 8192U} << 10U;
  if (!m_bounce) {
    m_bounce = device().allocate(bounce_bytes, 0);
  }
  for (std::size_t done = 0; done < bytes; done += bounce_bytes) {
    const std::size_t count = std::min(bounce_bytes, bytes - done);
    const std::size_t offset = to < from ? done : bytes - done - count;
    device().enqueue_copy(memory, from + offset, *m_bounce, 0, count);
    device().enqueue_copy(*m_bounce, 0, memory, to + offset, count);
  }
}

void PartBuffers::guard(BufferId id) {
  const Slot& slot = m_slots[id];
  device().enqueue_write(*slot.memory, 0, slot.guard);
  device().enqueue_write(*slot.memory, guard_bytes + held_bytes(id), slot.guard);
}

void PartBuffers::store_initial(BufferId id, Range slices) {
  if (slices.size() > 0) {
    store(id, slices, initial_in(id, slices));
  }
}

std::span<const std::byte> PartBuffers::initial_in(BufferId id, Range slices) const {
  return m_initial[id].as<std::byte>().subspan(bytes_in(id, {0, slices.begin}),
                                               bytes_in(id, slices));
}

std::size_t PartBuffers::offset_of(BufferId id, std::int64_t slice) const {
  return guard_bytes + bytes_in(id, {held(id).begin, slice});
}

}  // namespace portune::worker::splitting
